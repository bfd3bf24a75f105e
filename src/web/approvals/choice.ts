import type { Proposal, ProposedFile, Response } from "../../api/approvals.ts";

/** What the user has made of one proposal so far. It holds only for the `id` under which it was made. */
export interface Choice {
  id: string;
  why: string;
  skippedFiles: string[];
  skippedHunks: string[];
  /** Edited texts, by path. */
  drafts: ReadonlyMap<string, string>;
  /** Edited texts of a version that has since changed on the disk. They are only there to be copied from. */
  outdated: ReadonlyMap<string, string>;
}

/** Stays the same when a proposal is made afresh. */
export function keyOf({ id, formerIds }: Proposal): string {
  return formerIds[0] ?? id;
}

export function choiceFor({ id }: Proposal, last: Choice | undefined): Choice {
  if (last?.id === id) return last;
  const outdated = new Map([...(last?.outdated ?? []), ...(last?.drafts ?? [])]);
  return { id, why: last?.why ?? "", skippedFiles: [], skippedHunks: [], drafts: new Map(), outdated };
}

export function toggled(list: string[], item: string): string[] {
  return list.includes(item) ? list.filter((each) => each !== item) : [...list, item];
}

/** Nothing if the file is left out. */
export function pickOf(
  { path, hunks }: ProposedFile,
  choice: Choice,
): NonNullable<Response["files"]>[number] | undefined {
  if (choice.skippedFiles.includes(path)) return undefined;
  if (choice.drafts.has(path)) return { path, content: choice.drafts.get(path) };
  const kept = hunks.filter((id) => !choice.skippedHunks.includes(id));
  if (kept.length === hunks.length) return { path };
  return kept.length > 0 ? { path, hunks: kept } : undefined;
}

export function isWhole({ skippedFiles, skippedHunks, drafts }: Choice): boolean {
  return skippedFiles.length + skippedHunks.length + drafts.size === 0;
}

/** With every part left out, that is a skip. */
export function acceptance(proposal: Proposal, choice: Choice): Response {
  if (isWhole(choice)) return { id: choice.id, accept: true };
  const files = proposal.files.flatMap((file) => pickOf(file, choice) ?? []);
  return files.length > 0
    ? { id: choice.id, accept: true, files, why: choice.why || undefined }
    : refusal(choice);
}

/** One file alone, as far as its hunks are ticked. */
export function acceptanceOf(file: ProposedFile, choice: Choice): Response {
  const pick = pickOf(file, { ...choice, skippedFiles: [] });
  return pick ? { id: choice.id, accept: true, files: [pick] } : refusal(choice);
}

export function refusal({ id, why }: Choice): Response {
  return { id, accept: false, why: why || undefined };
}
