import { detectBase, isPartOf } from "../../git/branches.ts";
import { remotesOf } from "../../git/github/remote.ts";
import { branchAt, commitOf } from "../../git/refs.ts";
import { gitFoldersAt } from "../../git/repository.ts";
import { type GitAccess, placeOf } from "../branches/repository.ts";
import type { Core } from "../core.ts";
import type { Requests } from "../requests.ts";
import { Unlocked } from "../unlocked.ts";
import type { NextStep } from "../views.ts";

/** What was last heard of a pull request, so that the next step needs no network. */
interface Known {
  head: string;
  open: boolean;
  /** The local branch that it is for. */
  branch?: string;
  /** The head that the user last reviewed or pushed. */
  seen?: string;
}

const NOTE = "pulls";
const MAX_KNOWN = 200;

export function knownPulls({ store }: Core): Map<string, Known> {
  return new Map(store.note<[string, Known][]>(NOTE));
}

export function notePulls(
  core: Core,
  { branch, pulls, seen }: Requests["notePulls"],
): Record<string, string> {
  const known = knownPulls(core);
  for (const each of known.values()) if (branch && each.branch === branch) each.open = false;
  for (const { name, head, open } of pulls) {
    const last = known.get(name);
    known.delete(name);
    known.set(name, { head, open, branch: branch ?? last?.branch, seen: seen ? head : last?.seen });
  }
  core.commit({ notes: { [NOTE]: [...known].slice(-MAX_KNOWN) } });
  return Object.fromEntries([...known].flatMap(([name, each]) => (each.seen ? [[name, each.seen]] : [])));
}

export function nextStep(core: Core): Unlocked<NextStep> {
  const [access, known] = [{ root: core.root, env: core.env }, knownPulls(core)];
  return new Unlocked(() => stepIn(access, known));
}

async function stepIn(access: GitAccess, known: Map<string, Known>): Promise<NextStep> {
  if (!gitFoldersAt(access.root)) return { pulls: [], hasRemote: false };
  const place = placeOf(access);
  const [branch, tip, remotes] = await Promise.all([
    branchAt(place),
    commitOf(place, "HEAD"),
    remotesOf(place),
  ]);
  const own = [...known].filter(([, each]) => branch && each.branch === branch);
  const pulls = own.filter(([, { open }]) => open);
  const about = { branch, pulls: pulls.map(([name]) => name), hasRemote: remotes.length > 0 };
  if (!branch || !tip || remotes.length === 0) return about;

  const [[, pull] = []] = pulls;
  if (pull) {
    const isAhead = tip !== pull.head && (await isPartOf(place, pull.head, tip));
    return { ...about, step: isAhead ? "push" : "merge" };
  }
  // After a squash or a rebase, git cannot tell that the branch has been merged.
  for (const [, { head }] of own) if (await isPartOf(place, tip, head)) return about;
  const base = await detectBase(place, branch);
  const isTrunk = base?.endsWith(`/${branch}`) === true;
  return isTrunk || (base && (await isPartOf(place, tip, base))) ? about : { ...about, step: "create" };
}
