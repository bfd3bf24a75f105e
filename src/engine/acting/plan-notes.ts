import { holds } from "../../git/bytes.ts";
import { likeDisk, Objects } from "../../git/objects.ts";
import { gitFoldersAt } from "../../git/repository.ts";
import { describeTurn, windowsOf } from "../../history/author.ts";
import type { Target } from "../../history/content.ts";
import type { Draft, DraftFile } from "../../history/draft.ts";
import { idsIn } from "../../history/entry.ts";
import { type History, seqOf, type Turn } from "../../history/history.ts";
import { markOf } from "../../history/mark.ts";
import { broughtByGit } from "../../history/undo.ts";
import type { Version } from "../../history/version.ts";
import { listOf, plural } from "../../text.ts";
import type { StillStaged } from "../committing/unstage.ts";
import type { Core } from "../core/core.ts";
import { isLockFile } from "../recording/generated.ts";

const MAX_ASKED = 200;

/** What writing the files does not do. */
export async function planNotes(core: Core, draft: Draft): Promise<string[]> {
  const locks = draft.files.filter(({ path, write }) => write?.contents && isLockFile(path));
  const committed =
    draft.action.verb === "undo" || draft.action.verb === "rewind" ? await stillCommitted(core, draft) : [];
  const some = listOf(committed, 3);
  const runs = draft.files.some(({ write }) => write)
    ? [...core.history.open].filter(({ entry }) => entry.kind === "turn")
    : [];
  return [
    ...draft.withGitSteps.flatMap(gitStepNotes),
    ...runs.map(
      ({ turn }) => `Note that ${describeTurn(turn)} has not ended, and may write these files again.`,
    ),
    ...locks.map(
      ({ path }) => `${path} changes, but installed packages do not: reinstall your dependencies.`,
    ),
    ...(committed.length > 0 ? [`The change to ${some} remains in a commit: HEAD is never moved.`] : []),
  ];
}

function gitStepNotes(turn: Turn): string[] {
  return broughtByGit(turn).map(
    ({ what, files }) =>
      `During ${describeTurn(turn)}, git ${what} changed ${plural(files, "file")}. An undo leaves that; ` +
      `\`keepundo restore ${turn.number}\` returns to the files as they were before the turn.`,
  );
}

export function stagedNotes(staged: StillStaged | undefined, unstages: boolean, writes: boolean): string[] {
  if (!staged) return [];
  const lines = `The lines that ${writes ? "go" : "have gone"} from ${listOf([...staged.without.keys()], 3)}`;
  return [
    unstages
      ? `${lines} are unstaged too.`
      : `${lines} are staged, so \`git commit\` would still commit them.`,
  ];
}

/** The commit that was checked out at the start of the last turn that changed a path. */
function headBeforeLastTurn(history: History, path: string): string | undefined {
  const windows = (history.paths.get(path) ?? []).flatMap((event) =>
    "step" in event ? windowsOf(history, event.step.cause) : [],
  );
  return windows.at(-1)?.turn.entry.head;
}

async function stillCommitted(
  { history, ledgers, root, env, store }: Core,
  { files }: Draft,
): Promise<string[]> {
  const before = (path: string): boolean =>
    history.paths.get(path)?.some((event) => seqOf(event) < history.lastCommit) ?? false;
  // A discard leaves what HEAD has, but was never committed.
  const isDiscard = ({ path, switches = {} }: DraftFile): boolean =>
    idsIn(switches).some((id) => {
      const edit = ledgers.of(path).edits.get(id);
      return edit && markOf(edit).discards;
    });
  const asked = files
    .filter((file) => file.write?.contents && before(file.path))
    .slice(0, MAX_ASKED)
    .filter((file) => !isDiscard(file));
  const folders = asked.length > 0 ? gitFoldersAt(root) : undefined;
  if (!folders) return [];
  const formerName = (path: string): string => `${headBeforeLastTurn(history, path) ?? "HEAD"}:${path}`;
  const blobs = await new Objects(env, folders).read(
    asked.flatMap(({ path, write }) => [
      `HEAD:${path}`,
      write?.before.kind === "absent" ? formerName(path) : undefined,
    ]),
  );
  const bytes = (side: Target | Version): Buffer | undefined =>
    side.kind === "new-file" ? side.bytes : side.kind === "file" ? store.blobs.read(side) : undefined;
  const remains = asked.filter(({ path, write }) => {
    const [from, to, blob] = [
      write && bytes(write.target),
      write && bytes(write.before),
      blobs.get(`HEAD:${path}`),
    ];
    // HEAD also lacks a file that it never had, so a deletion counts only if git had the file before.
    if (!to && !blobs.has(formerName(path))) return false;
    return from !== to && !(from && to?.equals(from)) && holds(blob && likeDisk(blob, to), from, to);
  });
  return remains.map(({ path }) => path);
}
