import { type Draft, type DraftFile, newDraft } from "./draft.ts";
import type { WorkspacePath } from "./ids.ts";
import type { Ledgers } from "./ledgers.ts";

// A ledger takes several times the room of its file. So work on many paths goes through them in batches, and holds on to
// no ledger of a batch that it has passed. A batch is mostly one path, and more where lines have moved among more.

/** Is shown the files of each batch of a draft, while their ledgers are at hand. */
export type Inspector = (files: DraftFile[]) => void;

/** Each batch is in the order of `paths`. Law: no lines have ever moved between two batches, directly or not. */
export function* batchesOf(ledgers: Ledgers, paths: readonly WorkspacePath[]): Generator<WorkspacePath[]> {
  const waiting = new Map(paths.map((path, place) => [path, place]));
  for (const path of waiting.keys()) {
    const batch = [...ledgers.families.linkedTo(path)]
      .filter((each) => waiting.has(each))
      .sort((a, b) => (waiting.get(a) ?? 0) - (waiting.get(b) ?? 0));
    for (const each of batch) waiting.delete(each);
    ledgers.giveWay();
    ledgers.thinOut();
    yield batch;
  }
}

/** Adds to a draft what `work` makes of each batch, in a draft of that batch's own. */
export function draftInBatches<Batch>(
  draft: Draft,
  batches: Iterable<Batch>,
  inspect: Inspector | undefined,
  work: (part: Draft, batch: Batch) => void,
): void {
  for (const batch of batches) {
    const part = newDraft(draft.action);
    work(part, batch);
    inspect?.(part.files);
    for (const file of part.files) draft.files.push(file);
    for (const blocked of part.blocked) draft.blocked.push(blocked);
    for (const stuck of part.stuck) draft.stuck.push(stuck);
    for (const left of part.left) draft.left.push(left);
  }
}
