import { faultData } from "../../fault.ts";
import { encodingOf, inLines, type Joined, type Target } from "../../history/content.ts";
import type { Draft, DraftFile, DraftWrite } from "../../history/draft.ts";
import { type EditName, idsIn } from "../../history/entry.ts";
import { byLedger } from "../../history/mark.ts";
import { withoutFiles } from "../../history/folders.ts";
import { changeOf } from "../../history/history.ts";
import { contentKey } from "../../history/version.ts";
import { brokenLines } from "../../syntax/thread.ts";
import { languageOf } from "../../syntax/languages.ts";
import type { Rewrite, Source } from "../../syntax/parse.ts";
import { readable } from "../../ledger/text.ts";
import type { Core } from "../core/core.ts";
import { versionOf } from "../core/versions.ts";

/** The most that is parsed of one file, and for one plan. */
const MAX_BYTES = { file: 1024 * 1024, plan: 4 * 1024 * 1024 };

interface Candidate {
  file: DraftFile;
  write: DraftWrite;
  rewrite: Rewrite;
}

/**
 * Trusts each write one step less if the file parses now and would not afterwards:
 * a clear write becomes a close call, and a close call is blocked.
 */
export async function withSyntaxChecked(core: Core, draft: Draft): Promise<Draft> {
  const candidates = candidatesIn(core, draft);
  if (candidates.length === 0) return draft;
  const lines = await brokenLines(candidates.map(({ rewrite }) => rewrite)).catch((error: unknown) => {
    draft.notes.push(`The syntax of the result was not checked: ${faultData(error).message}.`);
    return [];
  });
  const refused = new Set<DraftFile>();
  for (const [index, { file, write }] of candidates.entries()) {
    const line = lines[index];
    if (line === undefined) continue;
    if (write.closeCall) {
      block(core, draft, file, line);
      refused.add(file);
    } else {
      write.closeCall = { why: "syntax", conflicts: [] };
      write.remarks = [...(write.remarks ?? []), `syntax error near line ${line}`];
    }
  }
  return refused.size > 0 ? withoutFiles({ ledgers: core.ledgers, disk: core.tree }, draft, refused) : draft;
}

/** The later edits that made it a close call are now in its way, so a cascade or the agent can still do it. */
function block(
  core: Core,
  draft: Draft,
  { path, write, switches = {}, carried = [], reverts = [] }: DraftFile,
  line: number,
): void {
  const conflicts = write?.closeCall?.conflicts ?? [];
  draft.blocked.push({ path, reason: { why: "syntax-error", line }, conflicts });
  if (conflicts.length > 0)
    draft.notes.push(
      `A merge with the later edits is not offered for ${path}: it would have a syntax error near line ${line}.`,
    );
  const names = [
    ...idsIn(switches).flatMap((id): EditName[] => (carried.includes(id) ? [] : [[path, id]])),
    ...reverts,
  ];
  draft.stuck.push(...byLedger(names.flatMap(([holder, id]) => core.ledgers.of(holder).edits.get(id) ?? [])));
}

/** The writes to check, as far as the limits allow. Close calls come first. */
function candidatesIn(core: Core, { action, files }: Draft): Candidate[] {
  if (!["undo", "rewind", "redo"].includes(action.verb)) return [];
  const writes = new Map(files.map(({ path, write }) => [path, write]));
  const candidates: Candidate[] = [];
  let room = MAX_BYTES.plan;
  for (const file of files.toSorted((a, b) => Number(!a.write?.closeCall) - Number(!b.write?.closeCall))) {
    const { path, write } = file;
    if (write?.target.kind !== "new-file" || !languageOf(path)) continue;
    const { bytes } = write.target;
    // A file that moves back is compared with what it holds under its present name.
    const source = write.before.kind === "absent" ? (write.partner ?? path) : path;
    const current = writes.get(source);
    if (current?.before.kind !== "file") continue;
    const size = Math.max(bytes.length, current.before.size);
    if (size > Math.min(MAX_BYTES.file, room) || hasHeld(core, [path, source], write.target)) continue;
    const [before, after] = [
      sourceOf(source, current.contents?.before),
      sourceOf(path, write.contents?.after),
    ];
    if (!before || !after) continue;
    candidates.push({ file, write, rewrite: { before, after } });
    room -= size;
  }
  return candidates;
}

/** Going back to bytes that a file once held is no merge, so it needs no check, even if they were broken. */
function hasHeld(core: Core, paths: string[], target: Target): boolean {
  const blob = contentKey(versionOf(core, target));
  return paths
    .flatMap((path) => core.history.paths.get(path) ?? [])
    .flatMap((event) => [changeOf(event)?.before, changeOf(event)?.after])
    .some((version) => version?.kind === "file" && version.blob === blob);
}

function sourceOf(path: string, content: Joined | undefined): Source | undefined {
  const language = languageOf(path);
  if (!language || !content?.bytes) return undefined;
  const text = inLines(content)
    .lines.map((line) => readable(line, encodingOf(content)))
    .join("");
  return { language, text: text.replace(/^\ufeff/, "") };
}
