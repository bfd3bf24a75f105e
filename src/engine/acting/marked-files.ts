import { isFile } from "../../history/content.ts";
import type { DraftFile } from "../../history/draft.ts";
import { idsIn } from "../../history/entry.ts";
import { comparisonOf } from "../../history/following/hunks.ts";
import { followTidied } from "../../history/following/tidied.ts";
import { editsIn } from "../../ledger/following/traces.ts";
import { compare, type Comparison } from "../../ledger/hunks.ts";
import { bornAt, type Edit, now } from "../../ledger/ledger.ts";
import type { Core } from "../core/core.ts";
import { fileChange, guarded } from "../reading/change.ts";
import type { PlannedFile } from "../views/actions.ts";

/** A draft's files are looked at once, while their ledgers are at hand. */
const known = new WeakMap<DraftFile, PlannedFile[]>();

/** How a plan shows the edits that it only marks, by the path that has the marks. Tidied edits are shown where they now stand. */
export function markedFiles(core: Core, files: DraftFile[]): Map<string, PlannedFile[]> {
  const marked = files.filter(({ write }) => !write);
  const fresh = marked.filter((file) => !known.has(file));
  const views = viewsOf(core, fresh);
  for (const file of fresh) known.set(file, views.get(file.path) ?? []);
  return new Map(marked.map((file) => [file.path, known.get(file) ?? []]));
}

function viewsOf(core: Core, files: DraftFile[]): Map<string, PlannedFile[]> {
  const { ledgers } = core;
  const waiting = new Map(files.map((file) => [file.path, markedIn(core, file)]));
  const shown = new Map<string, PlannedFile[]>();
  for (const { path, partings } of files) {
    const own = waiting.get(path);
    if (!own) continue;
    const since = own.reduce((first, edit) => Math.min(first, bornAt(edit)), Infinity);
    const family = ledgers.families.of(path, since);
    const edits = partings ? [] : family.flatMap((each) => waiting.get(each) ?? []);
    const traced = [...(followTidied(ledgers, { edits, family })?.files.values() ?? [])];
    const followed = traced.filter((file) => editsIn(file).size > 0);
    for (const each of followed.length > 0 ? family : [path]) waiting.delete(each);
    const views = followed.map((file) =>
      viewOf(core, file.path, comparisonOf(file, ledgers.of(file.path), now), file.formerPath),
    );
    shown.set(path, views.length > 0 ? views : asRecorded(core, { path, partings }, own));
  }
  return shown;
}

function markedIn({ ledgers }: Core, { path, keep = [], unkeep = [], assign = {} }: DraftFile): Edit[] {
  const { edits } = ledgers.of(path);
  return [...keep, ...unkeep, ...idsIn(assign)].flatMap((id) => edits.get(id) ?? []);
}

function asRecorded(core: Core, { path, partings }: DraftFile, edits: Edit[]): PlannedFile[] {
  const comparison = compare(core.ledgers.of(path), edits.filter(now));
  if (comparison.hunks.length === 0 && !partings && !isFile(comparison.after)) return [];
  return [viewOf(core, path, partings ? { ...comparison, hunks: [] } : comparison)];
}

function viewOf(
  core: Core,
  path: string,
  { before, after, hunks }: Comparison,
  oldPath?: string,
): PlannedFile {
  const splices = hunks.flatMap((hunk) => hunk.splices.map((splice) => ({ splice })));
  splices.sort((a, b) => a.splice.fromA - b.splice.fromA);
  return { ...fileChange(guarded(core, { path, oldPath, before, after, splices })), loses: [] };
}
