// What the cmdlets that take paths share.
import { baseName } from "../../paths.ts";
import { itemsOf, objectsIn } from "../../shell/objects.ts";
import { ask, reveals } from "../../verdict.ts";
import { dotFilesMatching } from "../../windows-paths.ts";
import { fits, UNKNOWN } from "../../words.ts";
import { type Builtin, type BuiltinCall, pathOf } from "./builtin.ts";
import { bind, type Bound, type Parameters } from "./parameters.ts";

export const LITERAL = "LiteralPath|PSPath|LP";
export const SELECTING: string = `${LITERAL} Filter Include Exclude`;
const PATHS = "Path FilePath LiteralPath";
/** `Env:`, `HKLM:` and the like. A drive of the disk has one letter. */
const PROVIDER = /^([\w.]+[/\\])?(?!filesystem::)\w{2,}:/i;

export type CmdletAct = (given: Bound, call: BuiltinCall) => string | void;

export function cmdlet(parameters: Parameters, act: CmdletAct): Omit<Builtin, "name"> {
  return {
    parameters,
    act(call) {
      const given = bind(call.words, parameters);
      if (given.isUnclear) call.conclude(ask("has an argument whose effect is not known"));
      return given.values("WhatIf")[0] === "True" ? "" : act(given, call);
    },
  };
}

export function piped({ input = "" }: BuiltinCall): string[] {
  return objectsIn(input).flatMap(itemsOf);
}

/** What it is given as paths, by a parameter or else through the pipe. */
export function namedIn(given: Bound, call: BuiltinCall): string[] {
  const named = given.values(PATHS);
  return named.length > 0 ? named : piped(call);
}

export function isOffDisk(word: string): boolean {
  return PROVIDER.test(word);
}

/** Those of `words` that are on the disk. */
export function pathsOf(words: readonly string[], call: BuiltinCall): string[] {
  if (words.some((word) => /^env:/i.test(word)))
    call.conclude(reveals("uses variables, which may hold secrets"));
  else if (words.some(isOffDisk)) call.conclude(ask("works on the registry or another store"));
  return words.filter((word) => word !== "" && !isOffDisk(word)).map((word) => pathOf(call, word));
}

/** The files that it works on, after `-Filter`, `-Include` and `-Exclude`. Without any, they are not known. */
export function filesOf(given: Bound, call: BuiltinCall): string[] {
  const named = namedIn(given, call);
  const paths = named.length > 0 ? pathsOf(named, call) : [UNKNOWN];
  const patterns = patternsOf(given);
  const below = given.has("Recurse") ? `/${UNKNOWN}/` : "/";
  const narrowed = (path: string) =>
    patterns.length > 0 && (given.has("Recurse") || baseName(path) === "*")
      ? patterns.map((pattern) => (path === "*" ? "." : path.replace(/\/\*?$/, "")) + below + pattern)
      : [path];
  // What a listing left out, `-Force` does not bring back.
  const withHidden = given.has("Force") && given.values(PATHS).length > 0;
  const dotFiles = (path: string) =>
    dotFilesMatching(path, call.cwd(), call.paths, withHidden).filter((file) => !isExcluded(given, file));
  return paths.flatMap(narrowed).flatMap((path) => [path, ...dotFiles(path)]);
}

/** The names that it is limited to, if any. */
export function patternsOf(given: Bound): string[] {
  const patterns = given.values(given.has("Include") ? "Include" : "Filter");
  return patterns.some((pattern) => /^\*(\.\*)?$/.test(pattern)) ? [] : patterns;
}

export function isExcluded(given: Bound, path: string): boolean {
  const name = baseName(path).toLowerCase();
  return given.values("Exclude").some((pattern) => fits(pattern.toLowerCase(), name));
}
