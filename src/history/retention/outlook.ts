import { createHash } from "node:crypto";
import { Fault } from "../../fault.ts";
import { type Edit, render } from "../../ledger/ledger.ts";
import { turnIn } from "../author.ts";
import { inLines } from "../content.ts";
import type { Thread } from "../history.ts";
import type { Ledgers } from "../ledgers.ts";
import { nameOfEdit } from "../mark.ts";
import { scoped } from "../scope.ts";
import { pickPending, reaches, type Selection } from "../select.ts";
import type { Planning } from "../switching.ts";
import { draftUndo } from "../undo.ts";
import { isOpen } from "./cutoffs.ts";

/**
 * How many of a thread's files, of its turns and of its hunks are undone singly in one family. Each try may read all its
 * lines once for each waiting edit, so there are fewer where they would read more lines than this.
 */
const SINGLE_UNDOS = { most: 40, lines: 30_000 };

/** The threads that may have pending or parked edits in some paths. */
export function threadsIn(ledgers: Ledgers, paths: string[]): Set<Thread> {
  const open = paths
    .flatMap((path) => [...ledgers.of(path).edits.values()])
    .filter((edit) => isOpen(ledgers, edit));
  const turns = open.flatMap((edit) => {
    const author = ledgers.authorOf(edit);
    return author.kind === "agent" ? author.turns : [];
  });
  return new Set([...new Set(turns)].flatMap(({ thread, heirs }) => [thread, ...heirs]));
}

/**
 * A digest of all that retention must leave as it is in a family of paths: what each thread has waiting there, and what
 * undoing that would write or why it is refused. Nothing if their history is damaged.
 */
export function outlookOf(planning: Planning, family: string[]): string | undefined {
  const { ledgers } = planning;
  ledgers.thinOut();
  try {
    const digest = createHash("sha256");
    for (const thread of [...threadsIn(ledgers, family)].sort((a, b) => a.id.localeCompare(b.id)))
      for (const fact of factsOf(planning, thread, family)) digest.update(JSON.stringify(fact));
    return digest.digest("base64url");
  } catch (error) {
    if (error instanceof Fault) return undefined;
    throw error;
  }
}

function* factsOf(planning: Planning, thread: Thread, family: string[]): Generator {
  const { ledgers } = planning;
  const paths = family.filter((path) => reaches(ledgers, thread, path));
  const waiting = new Set(paths.flatMap((path) => pickPending(ledgers, ledgers.of(path), thread)));
  if (waiting.size === 0) return;
  const files = paths.map((path) => scoped(ledgers, ledgers.of(path), { thread }));
  const hunks = files.flatMap((file) => file.hunks);
  // Single lines are picked in another way from a hunk that was followed.
  yield files.flatMap((file) => (file.hunks.length > 0 ? [[file.ledger.path, file.isFollowed]] : []));
  yield [thread.id, Array.from(waiting, (edit) => String(nameOfEdit(edit))).sort()];
  yield hunks.map(({ id, splices, later }) => [id, splices, later.length > 0]);

  const turnOf = (edit: Edit): number => turnIn(thread, ledgers.authorOf(edit))?.number ?? 0;
  const turns = [...new Set(Array.from(waiting, turnOf))].sort((a, b) => b - a);
  const overlappedFirst = hunks.toSorted((a, b) => Math.sign(b.later.length) - Math.sign(a.later.length));
  const parts: Partial<Selection>[][] = [
    paths.map((path) => ({ paths: [path] })),
    turns.map((turn) => ({ only: (edit) => turnOf(edit) === turn })),
    overlappedFirst.map(({ id }) => ({ hunks: [id] })),
  ];
  const lines = family.reduce((sum, path) => sum + render(ledgers.of(path)).lines.length, 1);
  const most = Math.min(SINGLE_UNDOS.most, Math.floor(SINGLE_UNDOS.lines / lines / waiting.size));
  for (const part of [{}, ...parts.flatMap((all) => (all.length > 1 ? all.slice(0, most) : []))])
    yield* undosOf(planning, { thread, paths, ...part });
}

/** The plain undo and, if that is not clear, the one with a cascade. */
function* undosOf(planning: Planning, selection: Selection): Generator {
  for (const cascade of [false, true]) {
    const action = { verb: "undo", subject: "" } as const;
    const { files, blocked, left } = draftUndo(planning, selection, action, { cascade, unsure: true });
    // A target may be a stored version or the same bytes anew, so it is the contents that count.
    for (const { path, write } of files)
      yield [path, write?.contents ? inLines(write.contents.after) : write?.target, write?.closeCall?.why];
    yield [blocked, left].map((all) => all.map((each) => [each.path, each.reason.why]));
    if (files.length > 0 && blocked.length === 0 && !files.some(({ write }) => write?.closeCall)) return;
  }
}
