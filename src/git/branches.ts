import { Fault } from "../fault.ts";
import { askGit, branchAt, commitOf, mergeBase } from "./refs.ts";
import { type GitPlace, gitText } from "./run.ts";

/** A commit, and what the user calls it. */
export interface Revision {
  name: string;
  commit: string;
}

/** Where a project's work usually ends up, if nothing says otherwise. */
const TRUNKS = ["main", "master", "trunk", "develop"];

/** A partial clone would otherwise fetch what it lacks. */
export const OFFLINE = { variables: { GIT_NO_LAZY_FETCH: "1" } } as const;

/** Without a name: what is checked out. */
export async function revision(place: GitPlace, name?: string): Promise<Revision> {
  const [commit, branch] = await Promise.all([commitOf(place, name ?? "HEAD"), name ?? branchAt(place)]);
  if (commit) return { name: branch ?? "HEAD", commit };
  if (name === undefined)
    throw new Fault("no-branch", `The branch ${branch} has no commit yet.`, "Commit something first.");
  throw new Fault(
    "no-branch",
    `There is no branch or commit "${name}".`,
    "`git branch --all` lists the branches, and `git fetch` brings new ones.",
  );
}

/** Local branches, then those of remotes, each the latest first. */
export async function branchNames(place: GitPlace): Promise<string[]> {
  const format = "--format=%(if)%(symref)%(then)%(else)%(refname)%(end)";
  const text = await gitText(place, [
    "for-each-ref",
    "--sort=-committerdate",
    format,
    "refs/heads",
    "refs/remotes",
  ]);
  const refs = text.split("\n");
  return ["refs/heads/", "refs/remotes/"].flatMap((folder) =>
    refs.flatMap((ref) => (ref.startsWith(folder) ? ref.slice(folder.length) : [])),
  );
}

/** The project's own remote before a fork's, as `gh` orders them. */
export async function remoteNames(place: GitPlace): Promise<string[]> {
  const rank = (name: string): number => ["origin", "github", "upstream"].indexOf(name);
  return ((await askGit(place, ["remote"]))?.split("\n") ?? []).sort((a, b) => rank(b) - rank(a));
}

/** The base that the user has set for a branch, in the setting that `gh` reads. */
export function chosenBase(place: GitPlace, branch: string): Promise<string | undefined> {
  return settingOf(place, `branch.${branch}.gh-merge-base`);
}

/** The branch that `branch` is meant for: the one that is set for it, else a remote's default, else one with a usual name. */
export async function detectBase(place: GitPlace, branch: string): Promise<string | undefined> {
  const [chosen, remotes, names] = await Promise.all([
    chosenBase(place, branch),
    remoteNames(place),
    branchNames(place),
  ]);
  const defaults = await Promise.all(
    remotes.map((remote) => askGit(place, ["symbolic-ref", "--quiet", `refs/remotes/${remote}/HEAD`])),
  );
  const trunks = defaults.flatMap((ref, at) => ref?.slice(`refs/remotes/${remotes[at]}/`.length) ?? []);
  const known = new Set(names);
  // A remote's copy goes first: a local trunk is often behind, and others' work would then count as the branch's.
  return (chosen ? [chosen] : [...trunks, ...TRUNKS])
    .flatMap((name) => [...remotes.map((remote) => `${remote}/${name}`), name])
    .find((name) => known.has(name) && name !== branch);
}

/** Where two lines of history part. */
export async function partingOf(place: GitPlace, base: Revision, head: Revision): Promise<string> {
  const commit = await mergeBase(place, base.commit, [head.commit]);
  if (commit) return commit;
  throw new Fault(
    "no-base",
    `${head.name} and ${base.name} have no history in common.`,
    "Name another base. In a shallow clone, run `git fetch --unshallow` first.",
  );
}

export interface CommitLine {
  commit: string;
  author: string;
  subject: string;
}

/** The commits of `head` that none of `others` has, the oldest first. */
export async function commitsBeyond(place: GitPlace, head: string, others: string[]): Promise<CommitLine[]> {
  const args = [
    "rev-list",
    "--reverse",
    "--encoding=UTF-8",
    "--format=%H%x00%an%x00%s",
    head,
    "--not",
    ...others,
    "--",
  ];
  const lines = (await gitText(place, args, OFFLINE)).matchAll(/(\w+)\0([^\0]*)\0([^\n]*)/g);
  return Array.from(lines, ([, commit = "", author = "", subject = ""]) => ({ commit, author, subject }));
}

export function settingOf(place: GitPlace, key: string): Promise<string | undefined> {
  return askGit(place, ["config", "--get", key]);
}

/** Whether `commit` is `tip` or one of its ancestors. A commit that the repository lacks is not. */
export async function isPartOf(place: GitPlace, commit: string, tip: string): Promise<boolean> {
  return (await mergeBase(place, commit, [tip])) === commit;
}
