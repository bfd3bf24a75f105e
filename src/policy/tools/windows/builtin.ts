// The vocabulary for the commands that PowerShell and cmd have of their own. Most are lowered to the Unix tool that
// does the same, so that what it means to read, write or delete is said once.
import { ask, type Verdict } from "../../verdict.ts";
import { fromWindows } from "../../windows-paths.ts";
import { splitOnSpace } from "../../words.ts";
import type { ProgramCall } from "../rule.ts";
import type { Parameters } from "./parameters.ts";

export interface Builtin {
  /** As its manual spells it. */
  name: string;
  parameters?: Parameters;
  /** It is safe unless this says otherwise. May return what it prints. */
  act: Act;
}

export type Act = (call: BuiltinCall) => string | void;

export interface BuiltinCall extends ProgramCall {
  /** The arguments, with PowerShell's marks in them. */
  words: readonly string[];
  /** It does what this Unix command would. */
  actAs: (words: readonly string[]) => string;
  /** For what no Unix tool does. Unlike after `report`, a rule can allow it. */
  conclude: (verdict: Verdict) => void;
}

export type Builtins = ReadonlyMap<string, Builtin>;

/** A key names all that share an entry, with spaces between. They are looked up in lower case. */
export function builtins(entries: Record<string, Act | Omit<Builtin, "name">>): Builtins {
  return new Map(
    Object.entries(entries).flatMap(([names, entry]) =>
      splitOnSpace(names).map((name) => [
        name.toLowerCase(),
        typeof entry === "function" ? { name, act: entry } : { name, ...entry },
      ]),
    ),
  );
}

export const ONLY_REPORTS: Act = () => undefined;
export const PRINTS_NOTHING: Act = () => "";

export function concludes(verdict: Verdict): Act {
  return (call) => call.conclude(verdict);
}

export function pathOf({ cwd, paths, report }: ProgramCall, word: string): string {
  const path = fromWindows(word, cwd(), paths);
  const isShare = /^\/\/[^.?]/.test(path) && !paths.workspace.startsWith(path.split("/", 3).join("/"));
  if (isShare) report(ask("reaches another machine"));
  return path;
}

export function isFolder({ cwd, paths }: ProgramCall, path: string): boolean {
  return paths.list(paths.real(path, cwd())) !== undefined;
}

/** The path of `name` in the folder that holds `path`. */
export function beside(path: string, name: string): string {
  return name.includes("/") ? name : path.slice(0, path.lastIndexOf("/", path.length - 2) + 1) + name;
}

export interface Switches {
  /** In lower case, without the slash. */
  all: string[];
  operands: string[];
  has: (names: string) => boolean;
  values: (name: string) => string[];
}

/** Reads `/s /q`, `/s/q` and `/c:text`. Git Bash has them as `//s`. */
export function switchesIn(words: readonly string[]): Switches {
  const isSwitch = (word: string) => /^(\/\/?[-?\w]{1,16})(\/[-?\w]{1,2}){0,9}(:|$)/.test(word);
  const given = words.filter(isSwitch).flatMap((word) => {
    const [names = "", value] = word.split(/:(.*)/s);
    return names.split("/").flatMap((name) => (name ? [{ name: name.toLowerCase(), value }] : []));
  });
  const all = given.map(({ name }) => name);
  return {
    all,
    operands: words.filter((word) => !isSwitch(word)),
    has: (names) => splitOnSpace(names).some((name) => all.includes(name)),
    values: (name) => given.flatMap((each) => (each.name === name ? (each.value ?? []) : [])),
  };
}
