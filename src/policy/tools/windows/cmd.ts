// cmd's own commands, and the programs of Windows that share their names with Unix tools.
import { baseName } from "../../paths.ts";
import { looksSecret } from "../../shell/variables.ts";
import { ask, reveals } from "../../verdict.ts";
import { dotFilesMatching } from "../../windows-paths.ts";
import { EVERY_FILE, isKnown, UNKNOWN } from "../../words.ts";
import type { ProgramCall } from "../rule.ts";
import {
  type Act,
  beside,
  type BuiltinCall,
  type Builtins,
  builtins,
  isFolder,
  ONLY_REPORTS,
  pathOf,
  PRINTS_NOTHING,
  switchesIn,
} from "./builtin.ts";

const like =
  (...tool: string[]): Act =>
  (call) =>
    call.actAs([...tool, "--", ...filesIn(call)]);

export const CMD_BUILTINS: Builtins = builtins({
  "cls title color pause exit goto shift endlocal": PRINTS_NOTHING,
  "ver vol": ONLY_REPORTS,
  dir: (call) => call.actAs(["ls", "--", ...pathsIn(call)]),
  type: like("cat"),
  echo: ({ words }) => words.join(" "),
  "cd chdir pushd"(call) {
    // It needs no quotes around a space.
    const folder = switchesIn(call.words).operands.join(" ");
    return folder === "" ? call.cwd() : call.actAs(["cd", "--", pathOf(call, folder)]);
  },
  popd: (call) => call.actAs(["popd"]),
  "del erase": remove,
  "rd rmdir": (call) =>
    call.actAs([...(switchesIn(call.words).has("s") ? ["rm", "-r"] : ["rmdir"]), "--", ...pathsIn(call)]),
  "md mkdir": like("mkdir"),
  copy: (call) => transfer("cp", call),
  move: (call) => transfer("mv", call),
  "ren rename"(call) {
    const [path = UNKNOWN, name = UNKNOWN] = pathsIn(call);
    call.actAs(["mv", "--", path, beside(path, name.replace(/[*?]+/g, UNKNOWN))]);
  },
  mklink: (call) => call.actAs(["ln", "-s", "--", ...pathsIn(call).toReversed()]),
  set,
  setlocal({ words, conclude }) {
    if (/enabledelayed/i.test(words.join(" "))) conclude(ask("changes how variables are read"));
  },
  "date time"({ words, conclude }) {
    if (words.join(" ").toLowerCase() !== "/t") conclude(ask("sets the clock"));
  },
  path({ words, conclude }) {
    if (words.length > 0) conclude(ask("changes where programs are found"));
  },
  call: (call) => call.evaluate(call.source.replace(/^.*?call/is, "")),
  start(call) {
    call.conclude(ask("runs a program apart from the shell"));
    // A first word in quotes is the window's title.
    const rest = call.source.replace(
      /^.*?start(\s+(\/d\s+("[^"]*"|\S+)|\/\w+)){0,9}(\s+"[^"]*")?(\s+\/\w+){0,9}/is,
      "",
    );
    call.runIn("cmd", rest);
  },
});

export const NAMESAKES: Builtins = builtins({
  find: (call) =>
    call.actAs(["grep", "-e", ...switchesIn(call.words).operands.slice(0, 1), "--", ...filesIn(call, 1)]),
  "fc comp more": like("cat"),
  sort(call) {
    const output = call.args.words.findIndex((word) => /^\/o/i.test(word)) + 1;
    const written = output > 0 ? ["-o", pathOf(call, call.args.words[output] ?? UNKNOWN)] : [];
    return call.actAs(["sort", ...written, "--", ...filesIn(call)]);
  },
  timeout(call) {
    const isPause = switchesIn(call.args.words).operands.every((word) => /^\d+$/.test(word));
    if (!isPause) call.actAs(["timeout", ...call.args.words]);
  },
  expand: ({ conclude }) => conclude(ask("unpacks files")),
});

export function pathsIn(call: ProgramCall, skip = 0): string[] {
  const { operands } = switchesIn(call.args.words);
  return operands.slice(skip).map((word) => pathOf(call, word));
}

/** With the files that Windows would match too. */
export function filesIn(call: ProgramCall, skip = 0): string[] {
  return pathsIn(call, skip).flatMap((path) => withDotFiles(call, path));
}

function withDotFiles(call: ProgramCall, path: string): string[] {
  const pattern = path.replace(/(^|\/)\*\.\*$/, "$1*");
  return [pattern, ...dotFilesMatching(pattern, call.cwd(), call.paths, false)];
}

/** Given a folder, it deletes the files in it. With `/s`, it looks for the last name in every folder below. */
function remove(call: BuiltinCall): void {
  const isDeep = switchesIn(call.words).has("s");
  const files = pathsIn(call).flatMap((given) => {
    const path = isFolder(call, given) ? `${given.replace(/\/$/, "")}/*` : given;
    const name = baseName(path);
    if (!isDeep || !isKnown(name)) return withDotFiles(call, path);
    const folder = path.includes("/") ? path : `./${path}`;
    const below = folder.slice(0, folder.lastIndexOf(name));
    return /^\*(\.\*)?$/.test(name) ? [below + EVERY_FILE] : [path, `${below}${UNKNOWN}/${name}`];
  });
  call.actAs(["rm", "--", ...files]);
}

/** `copy a+b c` joins files. Without a target, they go to the current folder. */
function transfer(tool: string, call: BuiltinCall): void {
  const paths = pathsIn(call).filter((path) => path !== "+");
  const target = paths.length > 1 ? (paths.pop() ?? "") : ".";
  const sources = paths.flatMap((path) => path.split("+")).flatMap((path) => withDotFiles(call, path));
  call.actAs([tool, "--", ...sources, target]);
}

function set({ words, assign, conclude }: BuiltinCall): string {
  const { has, operands } = switchesIn(words.slice(0, 1));
  const [name = "", value] = [...operands, ...words.slice(1)].join(" ").split(/=(.*)/s);
  if (value !== undefined) assign(name.toUpperCase(), has("a p") ? UNKNOWN : value.trimEnd(), true);
  // It prints every variable whose name starts so.
  else if (!/^(path|\w+_(home|env))$/i.test(name) || looksSecret(name))
    conclude(reveals("prints variables, which may hold secrets"));
  return value === undefined ? UNKNOWN : "";
}
