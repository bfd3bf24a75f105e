import { Fault } from "../fault.ts";
import { authorOf, describeAuthor } from "./author.ts";
import { draftInBatches } from "./batches.ts";
import { joinedOf } from "./content.ts";
import { type Draft, newDraft, notCovered } from "./draft.ts";
import { changeOf, type Checkpoint, entryOf, seqOf } from "./history.ts";
import { isWithin } from "./path.ts";
import type { Planning } from "./switching.ts";
import { isFolderChange, sameVersion } from "./version.ts";

/** Returns paths to a checkpoint's bytes, whoever changed them. It needs no ledger, only the stored versions. */
export function draftRestore(planning: Planning, checkpoint: Checkpoint, paths: string[] = []): Draft {
  const { ledgers, disk, inspect } = planning;
  const { history } = ledgers;
  const draft = newDraft({ verb: "restore", subject: `checkpoint "${checkpoint.name}"` });
  const { forgotten } = history.pruned;
  const changed = new Set([
    ...history.paths.keys(),
    ...(checkpoint.versions?.keys() ?? []),
    ...forgotten.keys(),
  ]);
  for (const path of paths) {
    if (disk.versionAt(path).kind !== "absent" || changed.has(path)) continue;
    throw new Fault(
      "unknown-path",
      `${path} has never been in this workspace.`,
      "Check the spelling of the path.",
    );
  }
  const named = [...changed].filter(
    (path) => paths.length === 0 || paths.some((folder) => isWithin(path, folder)),
  );
  // One path at a time, since only the inspection may need its ledger.
  draftInBatches(draft, named, inspect, (part, path) => {
    ledgers.thinOut();
    restorePath(planning, part, checkpoint, path);
  });
  return draft;
}

function restorePath({ ledgers, disk }: Planning, draft: Draft, checkpoint: Checkpoint, path: string): void {
  const { history, sources } = ledgers;
  ledgers.giveWay();
  const saved = checkpoint.versions?.get(path);
  if (!saved && (history.pruned.forgotten.get(path) ?? 0) > checkpoint.seq) {
    draft.left.push({ path, reason: { why: "forgotten" }, expected: true });
    return;
  }
  const events = history.paths.get(path) ?? [];
  const since = events.filter((event) => seqOf(event) > checkpoint.seq && changeOf(event));
  const target = saved ?? (since[0] && changeOf(since[0])?.before);
  const before = disk.versionAt(path);
  if (!target || sameVersion(target, before)) return;
  if (before.kind === "uncovered") {
    if (target.kind !== "absent" || before.why !== "ignored") draft.left.push(notCovered(path, before.why));
  } else if (target.kind === "uncovered") {
    // A path that has only become covered since has not changed. If it has changed too, there is no copy to return to.
    const { reason, expected } = notCovered(path, target.why, "checkpoint");
    if (before.kind !== "folder")
      draft.left.push({ path, reason, expected: since.length === 1 ? expected : undefined });
  } else {
    const authors = since.map((event) => authorOf(history, entryOf(event)));
    const contents = isFolderChange({ before, after: target })
      ? undefined
      : { before: joinedOf(before, sources.readBlob), after: joinedOf(target, sources.readBlob) };
    const loses = [
      ...new Set(authors.filter(({ kind }) => kind !== "action").map(describeAuthor)),
      ...(saved ? [describeAuthor({ kind: "folded" })] : []),
    ];
    draft.files.push({ path, write: { before, target, contents, loses } });
  }
}
