// Which secret file a search through a folder would come upon.
import picomatch from "picomatch";
import { isTame } from "./limits.ts";
import { baseName, LONGEST_PATH, parentOf, type Paths } from "./paths.ts";
import { holdsSecrets } from "./places.ts";

/** Which of the files below a folder a search reads. */
export interface Sight {
  hidden: boolean;
  /** Those that git ignores. */
  ignored: boolean;
  /** If there are any, it reads only what one of these globs matches. */
  only?: readonly string[];
  /** The names of files and folders that it passes over. */
  except?: readonly string[];
}

export const SEES_ALL: Sight = { hidden: true, ignored: true };

/** The keys in these are other people's samples, and walking them would take long. */
const NOT_WALKED = new Set([".git", "node_modules", ".venv", "venv"]);
/** Past this, matching could take long, so the glob counts as matching all. */
const LONGEST_GLOB = 200;

/** The nearest one, as far as the names that may still be listed reach. */
export function secretBelow(top: string, sight: Sight, paths: Paths): string | undefined {
  const { hidden, only = [], except = [] } = sight;
  const isWanted = (name: string) => only.length === 0 || only.some((glob) => mayMatch(glob, name));
  const isSeen = (name: string) => (hidden || !name.startsWith(".")) && !except.includes(name);
  // A folder that is asked for by name is searched, ignored or not.
  const ignored = sight.ignored || paths.isIgnored(top, true);
  const folders = [top];
  for (const folder of folders) {
    for (const { name, isFolder } of paths.entries(folder)) {
      const path = `${folder}/${name}`;
      const counts = isFolder ? !NOT_WALKED.has(name) : paths.isSecret(path) && isWanted(name);
      if (!counts || !isSeen(name) || (!ignored && paths.isIgnored(path, isFolder))) continue;
      if (!isFolder) return path;
      folders.push(path);
    }
  }
  return undefined;
}

/** A secret file that a glob spells out, as `*.{pem,key}` does, or matches on the disk. */
export function secretMatching(glob: string, paths: Paths): string | undefined {
  const path = paths.absolute(glob, paths.cwd);
  const [, head = "", choices, tail = ""] =
    /^([^{]*)\{([^}]*)\}(.*)$/.exec(path.slice(0, LONGEST_PATH)) ?? [];
  const spelled = choices?.split(",").map((choice) => head + choice + tail) ?? [];
  const named = [path, ...spelled].find((each) => holdsSecrets(each, paths));
  const wildcard = glob.search(/[*?[{]/);
  if (named !== undefined || wildcard < 0) return named;
  const top = parentOf(paths.absolute(`${glob.slice(0, wildcard)}_`, paths.cwd));
  return secretBelow(paths.real(top, paths.cwd), { ...SEES_ALL, only: [glob] }, paths);
}

/** Only the glob's last name is tried, so it may match more than the tool's own reading does. */
function mayMatch(glob: string, name: string): boolean {
  const last = baseName(glob);
  if (last === "" || last.length > LONGEST_GLOB || !isTame(last)) return true;
  if (/\{[^}]*\//.test(glob.slice(0, LONGEST_PATH))) return true;
  return picomatch.isMatch(name, last, { dot: true, nocase: true, noextglob: true, nonegate: true });
}
