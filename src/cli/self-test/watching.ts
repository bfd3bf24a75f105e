import { appendFileSync, mkdirSync, readdirSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Heard } from "../../disk/heard.ts";
import { Watcher } from "../../disk/watcher.ts";
import { platform } from "../../platform/index.ts";
import { plural } from "../../text.ts";
import type { Finding } from "./finding.ts";

const FOLDERS = ["", "src", "src/deep"];
const ROUNDS = 12;
const BURST = 300;
/** No round begins after this many milliseconds. */
const PATIENCE = 3000;

/** Makes changes, and asks the watcher at once. It must name them all, or ask for a scan. `base` is an empty folder. */
export async function tryWatcher(base: string): Promise<Finding> {
  const root = join(base, "project");
  for (const folder of FOLDERS) mkdirSync(join(root, folder), { recursive: true });
  const watcher = new Watcher(root, base);
  const counts = { heard: 0, missed: 0, scans: 0 };
  const waits: number[] = [];
  try {
    // As a walk does. Wine hears only the folders that have been listed.
    for (const folder of FOLDERS) {
      watcher.add(folder);
      readdirSync(join(root, folder));
    }
    const deadline = performance.now() + PATIENCE;
    await watcher.changes();
    for (let round = 0; round < ROUNDS && performance.now() < deadline; round++) {
      const paths = change(root, round);
      const asked = performance.now();
      const dirty = await watcher.changes();
      waits.push(performance.now() - asked);
      const heard = dirty && new Heard(dirty);
      if (!heard) counts.scans++;
      else for (const path of paths) counts[heard.covers(path) ? "heard" : "missed"]++;
    }
  } finally {
    watcher.close();
  }

  const subject = "the watcher";
  if (watcher.fault) return { subject, state: "note", message: `every capture is a scan: ${watcher.fault}` };
  const wait = waits.sort((a, b) => a - b)[waits.length >> 1] ?? 0;
  const message =
    `heard ${counts.heard} of ${plural(counts.heard + counts.missed, "change")}, and asked for a scan in ` +
    `${counts.scans} of ${plural(waits.length, "round")}; the barrier took ${wait.toFixed(1)} ms`;
  if (counts.missed === 0) return { subject, state: counts.heard > 0 ? "ok" : "note", message };
  if (platform.watching.isProved) return { subject, state: "fault", message };
  return { subject, state: "note", message: `${message}. In a project it retires at its first miss` };
}

/** Each round takes the same files one step through their lives, and the last makes many. Returns the paths. */
function change(root: string, round: number): string[] {
  const at = (path: string): string => join(root, path);
  const files = ["Top.txt", "src/caf\u00e9.txt", "src/deep/a long file name.txt"];
  const made = round === ROUNDS - 1 ? Array.from({ length: BURST }, (_, index) => `src/${index}`) : [];
  for (const path of made) writeFileSync(at(path), "one\n");
  const moved = files.map((path) => `${path}.old`);
  switch (round % 4) {
    case 0:
      for (const path of files) writeFileSync(at(path), "one\n");
      mkdirSync(at(`new-${round}/inner`), { recursive: true });
      return [...files, `new-${round}/inner`];
    case 1:
      for (const path of files) appendFileSync(at(path), "two\n");
      return files;
    case 2:
      for (const path of files) renameSync(at(path), at(`${path}.old`));
      return [...files, ...moved];
    default:
      for (const path of moved) rmSync(at(path));
      return [...moved, ...made];
  }
}
