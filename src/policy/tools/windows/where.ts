// What `Where-Object` leaves of a listing. Only its plainest conditions on names are understood.
import { objectsIn, outputOf, someOf } from "../../shell/objects.ts";
import { EVERY_FILE, UNKNOWN } from "../../words.ts";
import type { BuiltinCall } from "./builtin.ts";

const WANTS =
  /(?:\$_\.|^\S+ +)(name|extension) +-i?(?:eq|like) +(?:'([^'/\\]+)'|"([^"$`/\\]+)"|([\w.*-]+) *$)/i;
/** With one of these, a file may pass without meeting that condition. */
const LOOSENS = /-x?or\b|-not\b|[!;(#\n]/i;
const LEAVES_OUT = /\b(full)?name +-i?(ne|not\w+)\b/i;
const OTHER_CONDITION = /-[ic]?(eq|like|match|in|[gl][te])\b|git|\$(?!_\.(full)?name)/i;

export function where({ input = UNKNOWN, source, paths, cwd }: BuiltinCall): string {
  const objects = objectsIn(input);
  const [, property, ...texts] = (!LOOSENS.test(source) && WANTS.exec(source)) || [];
  const wanted = texts.find((text) => text !== undefined);
  if (wanted !== undefined) {
    const name = property?.toLowerCase() === "name" ? wanted : `*${wanted}`;
    return outputOf([...new Set(objects.map((object) => narrowed(object, name)))]);
  }
  // To leave out a few other names is still to list `.git`.
  const keepsGit = LEAVES_OUT.test(source) && !OTHER_CONDITION.test(source);
  const hidden = keepsGit
    ? objects.filter((object) => object.endsWith("/.*") || object.endsWith(EVERY_FILE))
    : [];
  const repositories = hidden.flatMap((object) => paths.matches(`${folderOf(object)}.git*`, cwd()));
  return outputOf([...someOf(objects), ...repositories.filter((path) => path.endsWith("/.git"))]);
}

function narrowed(object: string, name: string): string {
  const folder = folderOf(object);
  const last = object.slice(folder.length);
  if (folder === "") return object;
  if (last === "*" || last === ".*") return folder + name;
  return last === UNKNOWN || last === EVERY_FILE ? `${folder}${UNKNOWN}/${name}` : object;
}

function folderOf(path: string): string {
  return path.slice(0, path.lastIndexOf("/") + 1);
}
