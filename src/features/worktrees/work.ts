import { bytesAt, statAt, versionUnlessFile } from "../../disk/read.ts";
import { isPrivateKey } from "../../disk/secrets.ts";
import type { Core } from "../../engine/core/core.ts";
import { type Left, leftView } from "../../engine/views/reasons.ts";
import { commitsBeyond } from "../../git/branches.ts";
import { gitList, modesIn, overlookedPaths, withCheckout } from "../../git/changes.ts";
import { MODES } from "../../git/entries.ts";
import { type Head, headOf } from "../../git/head.ts";
import { commitOf, mergeBase } from "../../git/refs.ts";
import type { GitPlace } from "../../git/run.ts";
import type { Worktree } from "../../git/worktrees.ts";
import { notCovered } from "../../history/draft.ts";
import { changeOf } from "../../history/history.ts";
import { ancestorsOf, byPath } from "../../history/path.ts";
import { ABSENT, type Change, sameVersion, type Version } from "../../history/version.ts";
import { platform } from "../../platform/index.ts";
import { type WorktreeOrigin, originOf } from "./origin.ts";
import type { WayOut, WorktreePlan } from "./views.ts";

/** A folder that git has checked out. */
export interface Checkout extends GitPlace, Head {
  core: Core;
}

/** What has been done in a worktree, committed or not. Both workspaces are locked, and have just been captured. */
export interface Work {
  worktree: Worktree;
  origin: WorktreeOrigin | undefined;
  from: Checkout;
  to: Checkout;
  base: WorktreePlan["base"];
  commits: WorktreePlan["commits"];
  /** From the base to the files as they are. The worktree's store has the blobs of both sides. */
  changes: Change[];
  /** What is in the worktree and cannot be among its changes. */
  left: Left[];
  /** The files that git has been told not to look at. */
  overlooked: Set<string>;
}

export async function workOf(main: Core, core: Core, worktree: Worktree, way?: WayOut): Promise<Work> {
  const [from, to] = await Promise.all([checkoutOf(core), checkoutOf(main)]);
  const origin = originOf(worktree.folders);
  const started = origin?.base && (await commitOf(from, origin.base));
  // An apply brings only the worktree's own work. A merge also brings whatever it began with that the destination lacks.
  const others = [to.commit, way !== "merge" && started].flatMap((each) => each || []);
  const commit = from.commit && (await mergeBase(from, from.commit, others));
  const base = commit ? { commit, branch: commit === started ? origin?.baseBranch : to.branch } : undefined;
  const commits = commit ? await commitsBeyond(from, "HEAD", [commit]) : [];
  return { worktree, origin, from, to, base, commits, ...(await changesSince(from, commit ?? from.commit)) };
}

/** What a path holds, as far as git would know it: a folder is nothing. */
export function fileAt({ tree }: Core, path: string): Version {
  const version = tree.versionAt(path);
  return version.kind === "folder" ? ABSENT : version;
}

/** The folder of the nested repository or submodule that a path is, or lies in. */
export function nestedTop({ tree }: Core, path: string): string | undefined {
  return [path, ...ancestorsOf(path)].findLast((folder) => tree.child(folder, ".git"));
}

export function nestedLeft(path: string): Left {
  return { path, reason: "a repository of its own", expected: true };
}

async function checkoutOf(core: Core): Promise<Checkout> {
  const place = { env: core.env, cwd: core.root };
  return { ...place, ...(await headOf(place)), core };
}

async function changesSince(
  from: Checkout,
  commit: string | undefined,
): Promise<Pick<Work, "changes" | "left" | "overlooked">> {
  const { core } = from;
  const { tree, history } = core;
  const [modes, differing, overlooked] = await Promise.all([
    commit ? modesIn(from, commit) : new Map<string, string>(),
    commit ? gitList(from, ["diff-index", "--name-only", "-z", commit, "--"]) : [],
    overlookedPaths(from),
  ]);
  const untracked = [...tree.paths()].filter((path) => !modes.has(path) && path !== ".git");
  const left = new Map<string, Left>();
  const paths = [...new Set([...differing, ...overlooked, ...history.paths.keys(), ...untracked])].filter(
    (path) => {
      const version = fileAt(core, path);
      const top = modes.get(path) === MODES.submodule ? path : nestedTop(core, path);
      if (top !== undefined) {
        const isChanged = !modes.has(top) || history.paths.has(path) || path === top;
        if (isChanged) left.set(top, nestedLeft(top));
      } else if (version.kind === "uncovered") {
        if (tree.get(path) || modes.has(path)) left.set(path, leftView(notCovered(path, version.why)));
      }
      // A file that a sparse checkout leaves out is not deleted.
      else return version.kind !== "absent" || (modes.has(path) && !overlooked.has(path));
      return false;
    },
  );

  const tracked = paths.filter((path) => modes.has(path));
  const stored = (folder: string): Map<string, Version> =>
    core.store.transaction(
      () =>
        new Map(
          tracked.map((path) => [
            path,
            baseVersion(core, folder, path, modes.get(path) === MODES.executable),
          ]),
        ),
    );
  const bases = commit && tracked.length > 0 ? await withCheckout(from, commit, tracked, stored) : undefined;
  const changes = paths.flatMap((path) => {
    const [before, after] = [bases?.get(path) ?? ABSENT, fileAt(core, path)];
    if (before.kind === "uncovered") left.set(path, leftView(notCovered(path, before.why, "base")));
    return before.kind === "uncovered" || sameVersion(before, after) ? [] : { path, before, after };
  });
  return { changes: changes.sort(byPath), left: [...left.values()].sort(byPath), overlooked };
}

/** Git knows only whether a file can be run. The rest of its mode is the first that was seen in the worktree. */
function baseVersion(core: Core, folder: string, path: string, runs: boolean): Version {
  const other = versionUnlessFile(folder, path, statAt(folder, path));
  if (other) return other;
  const event = core.history.paths.get(path)?.find(changeOf);
  const seen = [event && changeOf(event)?.before, core.tree.versionAt(path)].find(
    (each) => each?.kind === "file",
  );
  const [bytes, { blobs }] = [bytesAt(folder, path), core.store];
  const name = blobs.nameOf(
    bytes,
    seen?.sealed === true || core.coverage.isSecret(path) || isPrivateKey(bytes),
  );
  blobs.put(name, bytes);
  const first = seen?.mode ?? 0o644;
  const isKept = !platform.files.hasExecutableBit || (first & 0o100) > 0 === runs;
  const mode = isKept ? first : runs ? first | ((first & 0o444) >> 2) : first & ~0o111;
  return { kind: "file", ...name, size: bytes.length, mode };
}
