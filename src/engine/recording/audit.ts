import type { Basis } from "../../disk/scanner.ts";
import type { Thread } from "../../history/history.ts";
import type { Core } from "../core/core.ts";
import { openIn } from "../core/windows.ts";
import { scanSetup, UNAUDITED } from "./capture.ts";

// At a turn's edge an agent waits only for a quick capture. The full scan that checks it is an audit, made afterwards.

/**
 * The scan can be put off only if the thread's calls are held until `beginCall` has answered, and it has no window open:
 * whatever the scan finds would be that window's.
 */
export function edgeBasis({ history }: Core, thread: Thread, callsAreHeld: boolean): Basis {
  return callsAreHeld && openIn(history, thread).length === 0 ? "watcher" : "disk";
}

/** The notes to store with a turn's entry, so that after a crash its scan is still owed. */
export function auditOwedBy({ scanner, store }: Core, turn: number): Record<string, number[]> {
  return scanner.sawAll ? {} : { [UNAUDITED]: [...(store.note<number[]>(UNAUDITED) ?? []), turn] };
}

/** Call it once the edge is recorded. */
export function beginAudit(core: Core): void {
  if (!core.scanner.sawAll) core.scanner.beginAudit(scanSetup(core, {}));
}
