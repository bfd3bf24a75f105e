import { existsSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Fault } from "../../fault.ts";
import { type BegunCommit, type Committed, type CommitWatcher, finishCommit } from "../../git/commit.ts";
import { gitFoldersAt, textOf } from "../../git/repository.ts";
import { GIT_TIMEOUT } from "../../git/run.ts";
import type { ActionFile } from "../../history/entry.ts";
import type { ThreadId } from "../../history/ids.ts";
import { platform } from "../../platform/index.ts";
import { isAlive } from "../../programs.ts";
import { Lock } from "../../store/lock.ts";
import type { Core } from "../core/core.ts";
import type { Locked } from "../core/unlocked.ts";
import { tryCapture } from "../recording/capture.ts";
import { COMMIT_INTENT, keptByGit } from "../recording/git-keeps.ts";

/** The edits that a commit or a staging keeps. */
export interface Keeps {
  thread: ThreadId;
  files: ActionFile[];
}

/** A commit that has begun. It is stored before git is asked and removed with the outcome, so a crash leaves it behind. */
interface CommitIntent extends BegunCommit {
  keeps: Keeps;
  /** The folder of the commit's own index. */
  scratch: string;
}

/** The right to give lines to git, which one process has at a time and loses when it dies. Close it to give it up. */
export function commitLock(core: Core): Lock | undefined {
  const lock = new Lock(join(core.store.folder, "commit-lock.db"));
  if (lock.tryAcquire()) return lock;
  lock.close();
  return undefined;
}

export function hasCommitIntent({ store }: Core): boolean {
  return store.note(COMMIT_INTENT) !== undefined;
}

export function intentWriter(core: Core, locked: Locked, keeps: Keeps): CommitWatcher {
  return {
    async begun(commit, index) {
      const intent: CommitIntent = { ...commit, keeps, scratch: dirname(index) };
      await locked(() => core.commit({ notes: { [COMMIT_INTENT]: intent }, durable: true }));
    },
    // Not a note, which would have to wait for the workspace while a hook is already running.
    started: (pid) => writeFileSync(pidFile(core), String(pid)),
  };
}

/** Ends the intent. A commit that was made keeps the edits that were planned, and none that a hook added. */
export async function closeIntent(core: Core, made: Committed | undefined): Promise<void> {
  const intent = core.store.note<CommitIntent>(COMMIT_INTENT);
  if (!intent) return;
  // While the intent stands, a capture keeps nothing by what it finds in git. The next one reports a fault of this one.
  await tryCapture(core);
  const { thread, files } = intent.keeps;
  core.commit({
    entries: made && files.length > 0 ? [keptByGit("committed", thread, stillKnown(core, files))] : [],
    notes: { [COMMIT_INTENT]: undefined },
  });
  rmSync(pidFile(core), { force: true });
}

/** Finishes a commit whose process has died, once the git that it started has ended. */
export async function recoverCommit(core: Core): Promise<void> {
  const intent = core.store.note<CommitIntent>(COMMIT_INTENT);
  const lock = intent && existsSync(core.root) && !isGitRunning(core) && commitLock(core);
  if (!intent || !lock) return;
  try {
    const folders = gitFoldersAt(core.root);
    if (folders && existsSync(join(folders.own, "index.lock"))) return;
    await closeIntent(core, folders && (await finishCommit({ env: core.env, cwd: core.root }, intent)));
    rmSync(intent.scratch, { recursive: true, force: true });
  } catch (error) {
    // No other command need fail because git does. The index has the lines, so nothing is lost.
    if (!(error instanceof Fault) || (error.code !== "git-failed" && error.code !== "no-git")) throw error;
    const reason = `A commit was cut short, and its lines may still be staged. ${error.message}`;
    core.commit({ entries: [{ kind: "gap", reason }], notes: { [COMMIT_INTENT]: undefined } });
  } finally {
    lock.close();
  }
}

/** History can leave the store while a hook runs. */
function stillKnown({ ledgers }: Core, files: ActionFile[]): ActionFile[] {
  return files.map(({ path, keep = [] }) => ({
    path,
    keep: keep.filter((id) => ledgers.of(path).edits.has(id)),
  }));
}

function isGitRunning(core: Core): boolean {
  const startedAt = statSync(pidFile(core), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const pid = Number(textOf(pidFile(core)));
  // In time the id may be another process's. In a container, one that has ended can stay listed as a zombie.
  return Date.now() - startedAt < GIT_TIMEOUT && pid > 0 && isAlive(pid) && !platform.processes.isZombie(pid);
}

function pidFile({ store }: Core): string {
  return join(store.folder, "commit.pid");
}
