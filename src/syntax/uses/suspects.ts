import { diff } from "../../ledger/diff.ts";
import type { Reference } from "../outline/outline.ts";
import { type Kin, kinOf } from "./kins.ts";
import type { Files } from "./modules.ts";
import {
  changedBlocks,
  fewer,
  importLines,
  losesWhole,
  spells,
  stemsOf,
  unbound,
  wordsIn,
} from "./patterns.ts";

// Starting a parser takes longer than all the rest of a plan. So patterns first say which names an undo may take away,
// and only a file that seems to use one is parsed. A wrong guess here costs time or an alarm, and never raises one.

export interface Undoing {
  before: Files;
  after: Files;
  /** The paths that are written or removed. */
  written: ReadonlySet<string>;
  /** For each file that moves, its present path by its coming one. */
  moved: ReadonlyMap<string, string>;
  /** The files whose later edits are merged word by word. */
  merged: ReadonlySet<string>;
  /** What a written file held before the undone work began. */
  originalOf(path: string): string | undefined;
  /**
   * The files that may use that work, since they will not be as they were before the turn ahead of it. With `isCut`
   * there are more.
   */
  recent: { paths: string[]; isCut: boolean };
}

/** What the undo may take from the files of one kin. */
export interface Suspects {
  names: Set<string>;
  members: Set<string>;
  /** The files that go, or that stop passing names on. */
  files: Set<string>;
}

/** What the undo does to the lines of a file that stays. */
interface Rewrite {
  removed: string[];
  restored: string[];
  /** The present numbers of a line of the result. None for one that comes back. */
  linesBefore(line: number): number[];
}

/** A file that stays, and which of its references are worth following. */
export interface User {
  /** Its path now, and afterwards. */
  present: string;
  path: string;
  rewrite: Rewrite;
  isSuspect: (reference: Reference) => boolean;
}

export function suspectsIn({ before, after, written }: Undoing, kin: Kin): Suspects {
  const suspects: Suspects = { names: new Set(), members: new Set(), files: new Set() };
  for (const path of written) {
    const isOwn = kinOf(path) === kin;
    if (!isOwn && !(kin.importsAnyFile && kinOf(path) === undefined)) continue;
    const isGone = before.isFile(path) && !after.isFile(path);
    const [old = "", text = ""] = isOwn ? [before.textOf(path), after.textOf(path)] : [];
    const [going, coming] = changedBlocks(old, text);
    for (const name of fewer(kin.offers, going, coming)) suspects.names.add(name);
    // Where a whole file goes, its types are missed before their members are.
    const members = isGone && !kin.extends ? [] : fewer(kin.members ?? [], going, coming);
    for (const name of members) suspects.members.add(name);
    if (isGone || losesWhole(kin, old, text)) suspects.files.add(path);
  }
  return suspects;
}

/** The files that are worth a parse. */
export function* usersAmong(
  paths: string[],
  undoing: Undoing,
  kin: Kin,
  suspects: Suspects,
): Generator<User> {
  const { names, members, files } = suspects;
  const stems = new Set([...files].flatMap(stemsOf));
  const usesOthers = signsOf(suspects, stems, kin, undoing.before);
  for (const path of paths) {
    const present = undoing.moved.get(path) ?? path;
    const text = undoing.after.textOf(path);
    const old = text === undefined ? undefined : undoing.before.textOf(present);
    if (text === undefined || old === undefined) continue;
    // A file that returns to what it was has no newer lines. Its old ones can lack only what they see without an import.
    const original = undoing.written.has(path) ? (undoing.originalOf(path) ?? "") : text;
    const hasNewer = text !== original;
    if (!hasNewer && undoing.written.has(path) && !kin.shares) continue;
    const isStranded = hasNewer && present !== path;
    const losesAny = hasNewer && losesWhole(kin, old, text);
    if (!hasNewer && !usesOthers(text, present)) continue;
    const rewrite = rewriteOf(old, text, undoing.merged.has(path));
    const isWorthIt =
      !hasNewer || isStranded || losesAny || usesOwn(rewrite, text, original) || usesOthers(text, present);
    if (!isWorthIt) continue;
    const removed = wordsIn(rewrite.removed.join("\n"));
    const mayGo = (word: string): boolean => removed.has(word) || names.has(word) || members.has(word);
    const mayLoseFile = (module = ""): boolean =>
      kin.specifiers !== undefined && leadsTo(files, kin, module, present, undoing.before);
    const isSuspect = ({ spelled, isImport }: Reference): boolean =>
      isImport
        ? isStranded ||
          mayLoseFile(spelled[0]) ||
          [...wordsIn(spelled.join(" "))].some((word) => mayGo(word) || stems.has(word))
        : losesAny || [...wordsIn(spelled.at(-1) ?? "")].some(mayGo);
    yield { present, path, rewrite, isSuspect };
  }
}

/** A test of whether a file seems to use what other files lose. */
function signsOf(
  { names, members, files }: Suspects,
  stems: Set<string>,
  kin: Kin,
  before: Files,
): (text: string, path: string) => boolean {
  const [hasName, hasStem] = [spells(names), spells(stems)];
  const hasMember = spells([...names, ...members], "(?:[.>]|::)");
  return (text, path) => {
    if (hasMember(text)) return true;
    const imports = names.size + files.size > 0 ? importLines(text) : "";
    const seesUnlisted = kin.shares !== undefined || (!kin.exports && text.search(kin.wholes ?? /$^/) >= 0);
    if (hasName(seesUnlisted ? text : imports)) return true;
    if (!kin.specifiers || files.size === 0) return hasStem(imports);
    return [...imports.matchAll(kin.specifiers)].some(([, module = ""]) =>
      leadsTo(files, kin, module, path, before),
    );
  };
}

function leadsTo(paths: Set<string>, { locate }: Kin, module: string, from: string, files: Files): boolean {
  const found = paths.size > 0 ? locate(module, from, files) : undefined;
  return found?.kind === "file" && paths.has(found.path);
}

/** Whether a file may go on using a name that its removed lines bind. Only newer lines can use a local one. */
function usesOwn({ removed, restored }: Rewrite, text: string, original: string): boolean {
  const isOuter = (line: string): boolean => /^\S|^\s*(\w+( as \w+)?,?|(\w+ )?"[^"]+")\s*$/.test(line);
  const older = new Set(original.split("\n"));
  const newer = text.split("\n").filter((line) => !older.has(line));
  return (
    spells(unbound(removed, restored))(newer.join("\n")) ||
    spells(unbound(removed.filter(isOuter), restored.filter(isOuter)))(text)
  );
}

function rewriteOf(old: string, text: string, isMerged: boolean): Rewrite {
  if (old === text) return { removed: [], restored: [], linesBefore: (line) => [line] };
  const [a, b] = [old.split("\n"), text.split("\n")];
  const splices = diff(a, b);
  return {
    removed: splices.flatMap(({ fromA, toA }) => a.slice(fromA, toA)),
    restored: splices.flatMap(({ fromB, toB }) => b.slice(fromB, toB)),
    linesBefore(line) {
      const { fromA = 0, toA = 0, toB = 0 } = splices.findLast(({ fromB }) => fromB < line) ?? {};
      if (line > toB) return [line - toB + toA];
      return isMerged ? Array.from({ length: toA - fromA }, (_, index) => fromA + index + 1) : [];
    },
  };
}
