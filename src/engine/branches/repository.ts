import { Fault } from "../../fault.ts";
import { branchNames, detectBase } from "../../git/branches.ts";
import { Objects } from "../../git/objects.ts";
import { branchAt } from "../../git/refs.ts";
import { type Environment, type GitFolders, gitFoldersAt } from "../../git/repository.ts";
import type { GitPlace } from "../../git/run.ts";
import type { Requests } from "../requests.ts";
import type { Branches } from "../views.ts";

/** A workspace, and whose git runs in it. */
export interface Checkout {
  root: string;
  env: Environment;
}

export function placeOf({ root, env }: Checkout): GitPlace {
  return { env, cwd: foldersOf(root).workTree };
}

export function objectsOf({ root, env }: Checkout): Objects {
  return new Objects(env, foldersOf(root));
}

export async function branches(checkout: Checkout, { head }: Requests["branches"]): Promise<Branches> {
  const place = placeOf(checkout);
  const [current, names] = await Promise.all([branchAt(place), branchNames(place)]);
  return { current, names, base: await detectBase(place, head ?? current ?? "HEAD") };
}

function foldersOf(root: string): GitFolders {
  const folders = gitFoldersAt(root);
  if (folders) return folders;
  throw new Fault("no-branch", `${root} is not a git repository.`, "Pick one with -C, or run `git init`.");
}
