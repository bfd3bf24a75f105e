import { systemCode } from "../fault.ts";
import type { NamedProcess } from "./platform.ts";

export interface ListedProcess {
  name: string;
  parent: number;
}

/** Windows gives a dead parent's id to new processes, so the way up can lead in a circle. */
export function lineageIn(find: (pid: number) => ListedProcess | undefined, pid: number): NamedProcess[] {
  const lineage: NamedProcess[] = [];
  for (let next = pid; next > 0 && !lineage.some((each) => each.pid === next);) {
    const found = find(next);
    if (!found) break;
    lineage.push({ pid: next, name: found.name });
    next = found.parent;
  }
  return lineage;
}

/** Reads lines that each hold a process's id, its parent's, and the path or name of its program. */
export function processTable(listing: string): Map<number, ListedProcess> {
  const rows = listing.matchAll(/^ *(\d+)[ \t]+(\d+)[ \t]+(?:.*\/)?-?(.*?)(?:\.exe)? *$/gim);
  return new Map(
    Array.from(rows, ([, pid, parent, name = ""]) => [Number(pid), { name, parent: Number(parent) }]),
  );
}

/** A process that has gone already is no fault. */
export function signal(pid: number, name: NodeJS.Signals): void {
  try {
    process.kill(pid, name);
  } catch (error) {
    if (systemCode(error) !== "ESRCH") throw error;
  }
}
