import { Fault } from "../fault.ts";
import { groups } from "../ledger/hunks.ts";
import type { Cell, Edit } from "../ledger/ledger.ts";
import { type Cut, cutsAround } from "../ledger/split.ts";
import type { History, Thread, Turn } from "./history.ts";
import type { Ledgers } from "./ledgers.ts";
import { isWithin } from "./path.ts";
import { cut, type MarkedLedger } from "./replay.ts";
import { markOf } from "./mark.ts";
import { editsOf, living, type NamedHunk, type Scope, scoped, type ScopedFile, standingOf } from "./scope.ts";

/** Lines of one file's pending diff, by their numbers on its old and new side. */
export interface LineSelection {
  path: string;
  removed: number[];
  added: number[];
}

/** Which edits an action is aimed at. Each field narrows it; with none, it is all of the thread's pending hunks. */
export interface Selection {
  thread: Thread;
  turns?: Turn[];
  /** Files or folders. */
  paths?: string[];
  hunks?: string[];
  /** Only these lines of `hunks`. */
  lines?: LineSelection;
  /** `hunks` may come from the diff of all that was edited after this moment, kept or not. */
  since?: number;
}

/** The selected edits of one path. Parked ones are among them, and are off. */
export interface Picked {
  ledger: MarkedLedger;
  edits: Edit[];
  /** Splits that must be made first. They have been made in `ledger`, which is then a private copy. */
  cuts?: Cut[];
}

export function select(ledgers: Ledgers, selection: Selection, verb: "keep" | "undo"): Picked[] {
  const { thread, turns, hunks, lines } = selection;
  const paths = pathsOf(ledgers.history, selection);
  if (hunks && lines) return [pickLines(ledgers, thread, hunks, lines, verb)];
  const turnSet = turns && new Set(turns);
  const picked = hunks
    ? pickHunks(ledgers, selection, paths, hunks)
    : paths.map((path) => {
        const ledger = ledgers.of(path);
        return turnSet ? pickTurns(ledgers, ledger, thread, turnSet) : pickPending(ledgers, ledger, thread);
      });
  return withRenames(
    ledgers,
    thread,
    picked.filter(({ edits }) => edits.length > 0),
    turnSet,
  );
}

/** The thread's paths that a selection names. A path that names none of them is a mistake. */
export function pathsOf(
  history: History,
  { thread, turns, paths }: Pick<Selection, "thread" | "turns" | "paths">,
): string[] {
  const all = [...new Set(turns?.flatMap((turn) => [...turn.paths]) ?? thread.paths)].sort();
  if (!paths?.length) return all;
  const known = new Set(all);
  const under = (folder: string): string[] => all.filter((path) => isWithin(path, folder));
  const found = paths.flatMap((path) => {
    const matches = paths.length > 100 && known.has(path) ? [path] : under(path);
    if (matches.length > 0 || path === "") return matches;
    throw notChanged(history, thread, path, turns?.length === 1 ? turns[0] : undefined);
  });
  return [...new Set(found)].sort();
}

/** With several agents at work, the file is often another thread's. */
export function notChanged(history: History, thread: Thread, path: string, turn?: Turn): Fault {
  const hasChanged = ({ paths }: Thread): boolean => [...paths].some((each) => isWithin(each, path));
  const other = hasChanged(thread)
    ? undefined
    : [...history.threads.values()].findLast((each) => !each.shelf && hasChanged(each));
  return new Fault(
    "unknown-path",
    `${turn ? `Turn ${turn.number} of` : "Thread"} ${thread.name} did not change ${path}.`,
    other ? `Thread ${other.name} did: name it with -t.` : "`keepundo log` lists the files of each turn.",
  );
}

export function pickTurns(
  ledgers: Ledgers,
  ledger: MarkedLedger,
  thread: Thread,
  turns: ReadonlySet<Turn>,
): Picked {
  const edits = editsOf(ledgers, ledger, thread, turns);
  return { ledger, edits: edits.filter((edit) => edit.on || markOf(edit).parked) };
}

export function pickPending(ledgers: Ledgers, ledger: MarkedLedger, thread: Thread): Picked {
  const { hunks, parked } = scoped(ledgers, ledger, { thread });
  const shown = new Set(hunks.flatMap((hunk) => hunk.edits));
  const hidden = parked > 0 ? editsOf(ledgers, ledger, thread).filter((edit) => !shown.has(edit)) : [];
  const isWaiting = (edit: Edit): boolean => !markOf(edit).kept && standingOf(edit) !== "undone";
  return { ledger, edits: [...shown, ...hidden.filter(isWaiting)] };
}

/** A hunk id may come from the pending diff, the whole thread's, or one turn's. */
function pickHunks(
  ledgers: Ledgers,
  { thread, turns, since }: Selection,
  paths: string[],
  ids: string[],
): Picked[] {
  const missing = new Set(ids);
  const picked = new Map<string, Picked>();
  const turnScopes = (turns ?? thread.turns).toReversed().map((turn) => ({ thread, turn }));
  const scopes: Scope[] = turns
    ? [...turnScopes, { thread }]
    : [{ thread, since, kept: since !== undefined }, { thread, kept: true }, ...turnScopes];
  for (const scope of scopes) {
    for (const path of paths) {
      if (missing.size === 0) return [...picked.values()];
      if (scope.turn && !scope.turn.paths.has(path)) continue;
      const { ledger, edits } = picked.get(path) ?? { ledger: ledgers.of(path), edits: [] };
      for (const hunk of scoped(ledgers, ledger, scope).hunks) {
        const alive = missing.has(hunk.id) ? hunk.edits.flatMap((edit) => living(edit)) : [];
        if (alive.length === 0) continue;
        missing.delete(hunk.id);
        picked.set(path, { ledger, edits: [...new Set([...(picked.get(path)?.edits ?? edits), ...alive])] });
      }
    }
  }
  const [id] = missing;
  if (id !== undefined) throw unknownHunk(id, thread);
  return [...picked.values()];
}

/** To undo some lines they are cut from their edits. To keep some, the others are: those then depend on the kept. */
function pickLines(
  ledgers: Ledgers,
  thread: Thread,
  ids: string[],
  lines: LineSelection,
  verb: "keep" | "undo",
): Picked {
  const ledger = ledgers.scratch(lines.path);
  const file = scoped(ledgers, ledger, { thread });
  const hunks = ids.map((id) => file.hunks.find((hunk) => hunk.id === id) ?? raise(unknownHunk(id, thread)));
  const chosen = new Set([
    ...lines.removed.map((number) => file.cells.before[number - 1]),
    ...lines.added.map((number) => file.cells.after[number - 1]),
  ]);
  const edits = hunks.flatMap((hunk) => hunk.edits);
  const changed = hunks.flatMap((hunk) => changedCells(file, hunk));
  if (changed.every((cell) => chosen.has(cell))) return { ledger, edits };
  const { cuts, whole } = cutsAround(
    edits,
    new Set(changed.filter((cell) => chosen.has(cell) === (verb === "undo"))),
  );
  const parts = cut(ledger, cuts);
  return {
    ledger,
    cuts,
    edits: verb === "undo" ? [...whole, ...parts] : edits.filter((edit) => !whole.includes(edit)),
  };
}

function changedCells({ cells }: ScopedFile, { splices }: NamedHunk): Cell[] {
  return splices.flatMap(([from, to, start, end]) => [
    ...cells.before.slice(from, to),
    ...cells.after.slice(start, end),
  ]);
}

/** A rename is one thing, so picking either name picks the other. */
function withRenames(
  ledgers: Ledgers,
  thread: Thread,
  picked: Picked[],
  turns: Set<Turn> | undefined,
): Picked[] {
  const byPath = new Map(picked.map((each) => [each.ledger.path, each]));
  for (const { edits } of byPath.values()) {
    for (const edit of edits) {
      const path = edit.on ? ledgers.renamedWith(edit) : undefined;
      if (path === undefined) continue;
      const other = byPath.get(path) ?? { ledger: ledgers.of(path), edits: [] };
      const isHalf = (each: Edit): boolean => markOf(each).origin === markOf(edit).origin;
      if (other.edits.some(isHalf)) continue;
      const candidates = editsOf(ledgers, other.ledger, thread, turns).filter(
        (each) => each.on && (isHalf(each) || !markOf(each).kept),
      );
      other.edits = [
        ...new Set([
          ...other.edits,
          ...groups(candidates)
            .filter((group) => group.some(isHalf))
            .flat(),
        ]),
      ];
      if (other.edits.length > 0) byPath.set(path, other);
    }
  }
  return [...byPath.values()];
}

function unknownHunk(id: string, thread: Thread): Fault {
  const message = `Thread ${thread.name} has no hunk ${id}. It may have changed or been undone since it was shown.`;
  return new Fault("unknown-hunk", message, "`keepundo diff` shows the hunks as they are now.");
}

function raise(fault: Fault): never {
  throw fault;
}
