import { existsSync, readdirSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { statAt } from "../../disk/read.ts";
import type { TreeNode } from "../../disk/tree.ts";
import { Fault, faultData, systemCode } from "../../fault.ts";
import type { Places } from "../../places.ts";
import { platform } from "../../platform/index.ts";
import { borrowersOf, setLender } from "../../store/loans.ts";
import { whileLocked } from "../../store/lock.ts";
import {
  identityAt,
  register,
  type Registration,
  registration,
  registrations,
  renamedFrom,
  storeFolder,
} from "../../store/registry.ts";
import { Store } from "../../store/store.ts";
import { moveConfig } from "../settings/config.ts";

/** How many files are compared to know a project that was moved to another disk, and the share that must agree. */
const LANDMARKS = 50;
const AGREEING = 0.8;

/**
 * Gives a folder that has no history the one that it had at another path, with that path's settings. A folder that has
 * taken the place of one that was set aside leaves the history to that one.
 */
export async function followMove(places: Places, root: string): Promise<void> {
  const { data } = places;
  const folder = storeFolder(data, root);
  if (!existsSync(root)) return;
  const own = registration(data, root);
  if (own) {
    const aside = setAside(own);
    return aside && !registration(data, aside) ? followMove(places, aside) : undefined;
  }
  const known = registrations(data);
  const old =
    renamedFrom(known, root) ??
    known.find((each) => !existsSync(each.root) && hasLandmarks(places, each.root, root));
  if (!old) return;

  const from = storeFolder(data, old.root);
  // Windows renames no folder with an open file in it, so the lock only waits for a call that is under way.
  await whileLocked(from, () => {});
  if (registration(data, root)) return;
  moveConfig(places, old.root, root);
  const borrowers = borrowersOf(from);
  try {
    rmSync(folder, { recursive: true, force: true });
    platform.files.rename(from, folder);
  } catch (error) {
    if (!existsSync(from)) return;
    const message = `This folder was ${old.root}, and its history cannot follow it: ${faultData(error).message}`;
    throw new Fault("busy", message, "Run `keepundo stop`, and try again.");
  }
  register(data, { root, chosen: old.chosen, identity: identityAt(root) });
  for (const borrower of borrowers) setLender(borrower, folder);
}

/** Where a workspace now lies beside its own path, as after `mv app app-old; git clone … app`. */
function setAside({ root, identity }: Registration): string | undefined {
  if (!identity || identity === identityAt(root)) return undefined;
  try {
    return readdirSync(dirname(root), { withFileTypes: true })
      .flatMap((entry) => (entry.isDirectory() ? join(dirname(root), entry.name) : []))
      .find((folder) => identityAt(folder) === identity);
  } catch (error) {
    if (["EACCES", "EPERM"].includes(systemCode(error) ?? "")) return undefined;
    throw error;
  }
}

/** A move to another disk makes new inodes, but keeps each file's size and time. A fresh clone does not. */
function hasLandmarks({ data, key }: Places, oldRoot: string, root: string): boolean {
  const verdicts: boolean[] = [];
  let store: Store | undefined;
  try {
    store = new Store(storeFolder(data, oldRoot), key);
    for (const { path, node } of store.nodesAfter<TreeNode>(0)) {
      const [size, mtime] = (node?.version.kind === "file" && node.stamp) || [];
      if (!mtime) continue;
      const stats = existsSync(join(root, path)) ? statAt(root, path) : undefined;
      if (verdicts.push(stats?.size === size && Math.abs((stats?.mtimeMs ?? 0) - mtime) < 1) === LANDMARKS)
        break;
    }
  } catch (error) {
    // A store that cannot be read is nobody's history.
    if (!(error instanceof Fault)) throw error;
  } finally {
    store?.close();
  }
  return verdicts.length >= 3 && verdicts.filter(Boolean).length >= verdicts.length * AGREEING;
}
