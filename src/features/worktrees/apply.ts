import { writeAsTurn } from "../../engine/acting/apply.ts";
import { contentIn, versionOf } from "../../engine/core/versions.ts";
import { previewer } from "../../engine/reading/preview.ts";
import { capture } from "../../engine/recording/capture.ts";
import { sparingUnsaved } from "../../engine/recording/editors/spare.ts";
import { ensureThread } from "../../engine/recording/threads.ts";
import { asLeft, type Left, leftView } from "../../engine/views/reasons.ts";
import { isFile, joined, NOTHING, targetOf } from "../../history/content.ts";
import { type Draft, type DraftFile, linesOfBoth, newDraft, rewriting } from "../../history/draft.ts";
import { fitIntoTree } from "../../history/folders.ts";
import { threadNameOf } from "../../history/lookup.ts";
import { ancestorsOf, byPath } from "../../history/path.ts";
import { mergeContents } from "../../history/three-way.ts";
import { type Content, sameContent } from "../../ledger/ledger.ts";
import { appliedName, appliedNote, laterBases } from "./bases.ts";
import { conflictOf } from "./preview.ts";
import type { WorktreeConflict } from "./views.ts";
import { copyBlob } from "./visit.ts";
import type { WayResult, Way } from "./way.ts";
import { fileAt, nestedTop, type Work } from "./work.ts";

/** Brings the worktree's changes into the main workspace, uncommitted, as one turn. Git and the worktree stay as they are. */
export const applyWay: Way = async (work, { partial, preview }) => {
  const main = work.to.core;
  const bases = basesOf(work);
  // What an edit tool wrote in an ignored folder there must be known here before it is replaced.
  const hidden = [...bases.keys()].filter((path) => main.tree.versionAt(path).kind === "uncovered");
  if (hidden.length > 0) await capture(main, { named: hidden });

  const { draft, conflicts, left } = draftOf(work, bases);
  const show = previewer(main, preview);
  const files = draft.files.flatMap(({ path, write }) =>
    write?.contents ? show({ path, ...linesOfBoth(write.contents) }) : [],
  );
  const isBlocked = conflicts.length > 0 && !(partial && files.length > 0);
  const choice = files.length > 0 ? ", or pass --partial to apply the clear files" : "";
  return {
    files,
    conflicts,
    left: [...work.left, ...left],
    notes: [],
    refusal: isBlocked
      ? { message: "The changes conflict.", hint: `Change those files on either side${choice}.` }
      : undefined,
    facts: draft.files.map(({ path, write }) => [
      path,
      write?.before,
      write && versionOf(main, write.target),
    ]),
    follow: files.length > 0 ? () => land(work, draft) : undefined,
  };
};

/** Every path that may have something to bring, with the content that both folders grew from. */
function basesOf(work: Work): Map<string, () => Content> {
  const { core } = work.from;
  const committed = work.changes.map(({ path, before }) => [path, () => contentIn(core, before)] as const);
  const later = [...laterBases(work)].filter(
    ([path]) => fileAt(core, path).kind !== "uncovered" && nestedTop(core, path) === undefined,
  );
  return new Map([...committed, ...later]);
}

function draftOf(
  work: Work,
  bases: Map<string, () => Content>,
): { draft: Draft; conflicts: WorktreeConflict[]; left: Left[] } {
  const [main, worktree] = [work.to.core, work.from.core];
  const [conflicts, left, files]: [WorktreeConflict[], Left[], DraftFile[]] = [[], [], []];
  for (const [path, base] of bases) {
    const before = main.tree.versionAt(path);
    if (before.kind === "uncovered") {
      left.push(leftView({ path, reason: { why: "not-covered", uncovered: before.why, where: "main" } }));
      continue;
    }
    const ours = contentIn(main, fileAt(main, path));
    const three = { base: base(), ours, theirs: contentIn(worktree, fileAt(worktree, path)) };
    const after = mergeContents(three);
    if (typeof after === "string") conflicts.push(conflictOf(main, path, after, three));
    else if (!sameContent(ours, after)) {
      const there = worktree.tree.versionAt(path);
      const target = !isFile(after) && there.kind === "folder" ? there : targetOf(after);
      files.push({
        path,
        write: { before, target, contents: { before: joined(ours), after: joined(after, target) } },
      });
    }
  }
  files.push(...emptyFolders(work));
  // Like a restore, it says for itself which folders go.
  const loose = {
    ...newDraft({ verb: "restore", subject: work.worktree.name }),
    files: withFolders(work, files),
  };
  const draft = fitIntoTree({ ledgers: main.ledgers, disk: main.tree }, sparingUnsaved(main, loose));
  const stopped = [...draft.blocked, ...draft.left].map((each) => asLeft(leftView(each)));
  return { draft, conflicts: [...conflicts, ...stopped].sort(byPath), left };
}

/** Git checks out none, so those that the worktree's history knows were made in it. */
function emptyFolders({ from: { core }, to }: Work): DraftFile[] {
  return [...core.history.paths.keys()].flatMap((path) => {
    const [before, target] = [to.core.tree.versionAt(path), core.tree.versionAt(path)];
    const isNew = before.kind === "absent" && target.kind === "folder";
    if (!isNew || core.tree.childrenOf(path).length > 0 || nestedTop(core, path) !== undefined) return [];
    return { path, write: { before, ...rewriting(joined(NOTHING), contentIn(core, target)) } };
  });
}

/** The folders above the files come and go as they have in the worktree. */
function withFolders({ from, to }: Work, files: DraftFile[]): DraftFile[] {
  const written = new Set(files.map(({ path }) => path));
  const folders = [...new Set(files.flatMap(({ path }) => ancestorsOf(path)))].flatMap((path) => {
    const [before, target] = [to.core.tree.versionAt(path), from.core.tree.versionAt(path)];
    if (written.has(path)) return [];
    if (before.kind === "absent" && target.kind === "folder") return { path, write: { before, target } };
    return before.kind === "folder" && target.kind === "absent" ? { path, write: { before, target } } : [];
  });
  return [...files, ...folders];
}

async function land(work: Work, draft: Draft): Promise<WayResult> {
  const [main, worktree] = [work.to.core, work.from.core];
  main.store.transaction(() => {
    for (const { write } of draft.files) {
      const target = write?.target;
      if (target?.kind === "file" && !main.store.blobs.isWhole(target)) copyBlob(worktree, main, target);
    }
  });
  const prompt = `Apply worktree ${work.worktree.name}`;
  const files = draft.files.filter(({ write }) => write?.contents);
  const { turn, written, left } = await writeAsTurn(
    main,
    draft,
    prompt,
    () => ensureThread(main, appliedName(work), ""),
    (seq) =>
      appliedNote(
        work,
        seq,
        files.map(({ path }) => [path, fileAt(worktree, path)]),
      ),
  );
  return { left, notes: [], turn: { thread: threadNameOf(turn.thread), number: turn.number, written } };
}
