import { Fault } from "../../fault.ts";
import { stageContents } from "../../git/commit.ts";
import {
  committedEntries,
  type GitEntries,
  MODES,
  sameEntry,
  stagedEntries,
  stagedPaths,
} from "../../git/entries.ts";
import { commitOf } from "../../git/refs.ts";
import { gitFoldersAt } from "../../git/repository.ts";
import type { Draft } from "../../history/draft.ts";
import { undoneIn } from "../../history/undo.ts";
import { type InGit, unstaged, unstagedSinceUndo } from "../../history/unstage.ts";
import type { Content } from "../../ledger/ledger.ts";
import type { Core } from "../core/core.ts";
import { basesOf, fileContent } from "./bases.ts";

/** The staged lines that an action takes out of the files or finds gone already, and that the next `git commit` would still commit. */
export interface StillStaged {
  /** What the index would hold without them. */
  without: Map<string, Content>;
  /** What it holds now. */
  entries: GitEntries;
}

/** Nothing if there are none, or if git cannot be asked: an undo needs no git. */
export async function stillStaged(core: Core, draft: Draft): Promise<StillStaged | undefined> {
  const files = draft.files.filter(({ write }) => write?.contents);
  if ((files.length === 0 && !draft.wanted) || !gitFoldersAt(core.root)) return undefined;
  try {
    return await stagedAmong(core, files, draft.wanted);
  } catch (error) {
    if (error instanceof Fault && (error.code === "no-git" || error.code === "git-failed")) return undefined;
    throw error;
  }
}

export function unstage(core: Core, { without, entries }: StillStaged): Promise<void> {
  const contents = new Map(Array.from(without, ([path, content]) => [path, fileContent(core, content)]));
  return stageContents({ env: core.env, cwd: core.root }, contents, entries);
}

async function stagedAmong(
  core: Core,
  files: Draft["files"],
  wanted: Draft["wanted"],
): Promise<StillStaged | undefined> {
  const place = { env: core.env, cwd: core.root };
  const staged = await stagedPaths(place);
  if (staged?.length === 0) return undefined;
  const stagedSet = staged && new Set(staged);
  const undone = wanted ? undoneIn(core.ledgers, wanted, (path) => stagedSet?.has(path) ?? true) : [];
  const named = new Set([...files, ...undone.map(({ ledger }) => ledger)].map(({ path }) => path));
  const all = staged?.filter((path) => named.has(path)) ?? [...named];
  if (all.length === 0) return undefined;
  const [entries, committed] = await Promise.all([
    stagedEntries(place, all),
    commitOf(place, "HEAD").then((head) => committedEntries(place, head, all)),
  ]);
  const paths = all.filter((path) => {
    const both = [entries.get(path), committed.get(path)];
    return (
      !sameEntry(both[0], both[1]) && !both.some((each) => each?.unmerged || each?.mode === MODES.submodule)
    );
  });
  if (paths.length === 0) return undefined;
  const [indexed, heads] = [
    await basesOf(core, place, paths, entries),
    await basesOf(core, place, paths, committed),
  ];
  const without = new Map<string, Content>();
  const takeOut = (path: string, rest: (git: InGit) => Content | undefined): void => {
    const [index, head] = [indexed.get(path), heads.get(path)];
    const content =
      index && head && rest({ index: { ...index, content: without.get(path) ?? index.content }, head });
    if (content) without.set(path, content);
  };
  for (const picked of undone) takeOut(picked.ledger.path, (git) => unstagedSinceUndo(picked, git));
  for (const file of files) takeOut(file.path, (git) => unstaged(core.ledgers, file, git));
  return without.size > 0 ? { without, entries } : undefined;
}
