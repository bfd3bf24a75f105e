import { holdsSingleFiles } from "../../disk/paths.ts";
import type { ScanLimits } from "../../disk/scan.ts";
import type { Basis, ScanSetup } from "../../disk/scanner.ts";
import { Fault, faultData, type FaultData } from "../../fault.ts";
import { gitFoldersAt } from "../../git/repository.ts";
import type { Entry } from "../../history/entry.ts";
import { identityAt, register, registration } from "../../store/registry.ts";
import { attribute, type CaptureTiming } from "./attribute.ts";
import type { Core } from "../core/core.ts";
import { GitWatch } from "./git-watch.ts";
import { isTooWide } from "../core/locate.ts";
import { holding } from "./ignored-copies.ts";
import { expiries, lostWindows, pathsAwaitedIn } from "../core/windows.ts";

export interface CaptureOptions extends CaptureTiming {
  /**
   * Without it, `proof`, on which files may be written. `watcher` is for a tool call's end and for what only shows
   * things. `audit` is for the start of a call that may write.
   */
  basis?: Basis;
  /** Given as a turn begins. If no other is under way, files that are now ignored can leave coverage. */
  betweenTurns?: boolean;
  /** Paths that an edit tool or a command is about to write. */
  named?: string[];
  /** The user asked for this workspace by a command. */
  chosen?: boolean;
}

const LIMITS: ScanLimits = {
  files: 500_000,
  bytes: 10 * 2 ** 30,
  hint: "Leave some of it out with .gitignore or `keepundo config set capture.exclude`.",
};

const UNASKED_LIMITS: ScanLimits = {
  files: 20_000,
  bytes: 500 * 2 ** 20,
  hint: "It is not a git repository, so it needs your say: run `keepundo checkpoint` in it once.",
};

const REFUSAL_LASTS = 60_000;

/** For a capture that nothing is written on. It neither waits for an audit nor scans for want of a proved watcher. */
export const QUICK: CaptureOptions = { basis: "watcher" };

/** The `seq` of each turn that began on the watcher's word, until every path has been looked at. */
export const UNAUDITED = "unaudited";

/** Records what has changed on the disk, and who changed it. When it fails, nothing is recorded. */
export async function capture(core: Core, options: CaptureOptions = {}): Promise<void> {
  // Any client can set off a capture, an agent's among them.
  const { env } = core;
  core.env = core.ownEnv;
  try {
    await core.rightOfWay.writing(() => record(core, options));
  } finally {
    core.env = env;
  }
}

async function record(core: Core, options: CaptureOptions): Promise<void> {
  const { history, tree, scanner, root, places } = core;
  scanner.rootStats();
  if (options.chosen) core.refusal = undefined;
  const refusal = captureRefusal(core, options);
  if (refusal) throw refusal;
  const expired = expiries(history);
  if (expired.length > 0) core.commit({ entries: expired });

  const unaudited = core.store.note<number[]>(UNAUDITED);
  // Another process has begun that turn, and may have died before its audit.
  if (unaudited && !scanner.audit && options.basis !== "watcher") scanner.doubt();
  const { basis = "proof" } = options;
  const isEdge = basis === "disk" || options.betweenTurns !== undefined || !tree.root;
  const known = isEdge ? registration(places.data, root) : undefined;
  const chosen = options.chosen === true || known?.chosen === true;
  const asked = chosen || tree.root || gitFoldersAt(root);
  try {
    const git = new GitWatch(core);
    const scan = await scanner.scan({
      ...scanSetup(core, options),
      basis,
      limits: asked ? LIMITS : UNASKED_LIMITS,
      report: core.report,
    });
    await git.look(scan);
    scan.changes = await git.withPassing(scan.changes);
    const entries: Entry[] = git
      .around(
        attribute(core, scan, await git.routes(scan.changes), options, scan.full ? unaudited : undefined),
      )
      .concat(lostWindows(history));
    const identity = isEdge ? identityAt(root) : undefined;
    const isCurrent = known?.chosen === chosen && known.identity === identity && !known.missingSince;
    if (identity && (!tree.root || !isCurrent)) register(places.data, { root, chosen, identity });
    await git.keepRecorded("before");
    const notes = { ...git.notes(), ...(scan.full && unaudited && { [UNAUDITED]: undefined }) };
    if (entries.length + scan.nodes.size + Object.keys(notes).length > 0)
      core.commit({ entries, nodes: scan.nodes, notes });
    await git.keepRecorded("after");
    git.rememberIndexes();
  } catch (error) {
    scanner.doubt();
    if (error instanceof Fault && error.code === "capture-off" && !tree.root) {
      core.refusal = { fault: error, until: performance.now() + REFUSAL_LASTS };
    }
    throw error;
  }
}

export function scanSetup(core: Core, { named = [], betweenTurns }: CaptureOptions): ScanSetup {
  const { history, root } = core;
  // Until its audit is over, a turn has not really begun.
  const isBetweenTurns = betweenTurns ?? (history.open.size === 0 && !!core.store.note(UNAUDITED));
  return {
    tree: core.tree,
    coverage: core.coverage,
    repositoryAt: (folder) => core.git.repositoryAt(folder ? `${root}/${folder}` : root, core.ownEnv),
    named: [...[...history.open].flatMap(pathsAwaitedIn), ...named],
    ...(isBetweenTurns && holding(core)),
  };
}

/** For callers that must go on whatever happens: an agent is never stopped by a failed capture. */
export async function tryCapture(core: Core, options?: CaptureOptions): Promise<FaultData | undefined> {
  try {
    await capture(core, options);
    return undefined;
  } catch (error) {
    return faultData(error);
  }
}

/** Why nothing can be captured here, as far as is known without looking. */
function captureRefusal(core: Core, options: CaptureOptions = {}): Fault | undefined {
  // A disk's root is recorded only for the guests that hold single files.
  const isAskedFor =
    holdsSingleFiles(core.root) && (options.named !== undefined || core.tree.root !== undefined);
  if (isTooWide(core.root) && !isAskedFor) {
    return new Fault(
      "capture-off",
      `${core.root} is a home folder or above one.`,
      "Go to a project's folder.",
    );
  }
  if (!core.settings.capture.enabled) {
    const hint = "Switch it on with `keepundo config set capture.enabled true --workspace`.";
    return new Fault("capture-off", "Capture is switched off in the settings.", hint);
  }
  return core.refusal && performance.now() < core.refusal.until ? core.refusal.fault : undefined;
}

/** The same for a view, which must be shown even if the settings cannot be read. */
export function refusalOf(core: Core): FaultData | undefined {
  try {
    const refusal = captureRefusal(core);
    return refusal && faultData(refusal);
  } catch (error) {
    return faultData(error);
  }
}
