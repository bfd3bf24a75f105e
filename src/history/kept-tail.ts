import { gitMode, type Offer, type Offered } from "./commit.ts";
import { inLines } from "./content.ts";
import { changeOf, firstHeldAt, type PathEvent, seqOf } from "./history.ts";
import type { WorkspacePath } from "./ids.ts";
import type { Ledgers } from "./ledgers.ts";
import { editsOfTail, tailOf, turnOf } from "./tail.ts";
import { modeOf, type Version } from "./version.ts";

/** If git's version of a path is this one, the mode that git has for it: 644, 755, or none for an absent file. */
export type ModeInGit = (version: Version) => string | undefined;

/**
 * The usual offer: git has the version at which a tail begins, and all of that tail is kept. Git then gets the version at
 * which it ends. Law: if `offersIn` would give anything, it is that.
 */
export function offerKeptTail(
  ledgers: Ledgers,
  { thread, turns }: Pick<Offer, "thread" | "turns">,
  path: WorkspacePath,
  modeInGit: ModeInGit,
): Offered | undefined {
  const { history, sources } = ledgers;
  const all = history.paths.get(path) ?? [];
  const kept = new Set(all.flatMap((event) => ("action" in event ? (event.file.keep ?? []) : [])));
  const events = all.filter((event) => !onlyKeeps(event));
  const work = { thread, turns: turns && new Set(turns) };
  const isMeant = (event: PathEvent): boolean => turnOf(history, event, work) !== undefined;
  // All the work in the path, or what has come of it since the last commit.
  const first = events.findIndex(isMeant);
  const latest = events.findIndex((event) => seqOf(event) > history.lastCommit && isMeant(event));
  for (const start of new Set([latest, first])) {
    const tail = start < 0 ? undefined : tailOf(ledgers, path, events.slice(start));
    const own = tail?.steps.flatMap((step) => turnOf(history, step, work) ?? []) ?? [];
    if (!tail || own.length < tail.steps.length) continue;
    const { from, to } = tail;
    // Had the file held git's version before, git might lack a kept edit that a later one has reversed.
    const previous = events.slice(0, start).findLast(changeOf);
    const isFirstHeld =
      from.kind === "file" && previous && firstHeldAt(history, path, from.blob) === seqOf(previous);
    const modes = new Set(
      tail.steps.flatMap(({ change }) => [change.before, change.after].flatMap((side) => modeOf(side) ?? [])),
    );
    const isSealed = [from, to].some((side) => side.kind === "file" && side.sealed);
    const isRemade = tail.steps.slice(0, -1).some(({ change }) => change.after.kind === "absent");
    const isPlain = (start === first || isFirstHeld) && modes.size === 1 && !isSealed && !isRemade;
    const mode = isPlain ? modeInGit(from) : undefined;
    const edits = mode === undefined ? undefined : editsOfTail(ledgers, tail);
    if (mode === undefined || !edits?.ids.every((id) => kept.has(id))) continue;
    const after = inLines(edits.to);
    after.mode &&= mode || gitMode(after.mode);
    return {
      path,
      before: Object.assign(inLines(edits.from), { mode }),
      after,
      stored: to.kind === "file" ? { blob: to.blob, bytes: sources.readBlob(to) } : undefined,
      splices: edits.splices,
      unkept: [],
      turns: [...new Set(own)],
      remarks: [],
    };
  }
  return undefined;
}

function onlyKeeps(event: PathEvent): boolean {
  return (
    "action" in event &&
    Object.entries(event.file).every(([field, value]) => field === "path" || field === "keep" || !value)
  );
}
