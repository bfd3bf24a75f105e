import { Worker } from "node:worker_threads";

let spare: Worker | undefined;

/** Starts the thread of the first workspace before anyone has said which that is. */
export function startSpareWorker(): void {
  // If it fails, so does the one that is started in its place, and that is reported.
  spare = newWorker().on("error", () => (spare = undefined));
}

/** A thread that waits to be sent its `WorkerData`. */
export function takeWorker(): Worker {
  const worker = spare ?? newWorker();
  spare = undefined;
  return worker;
}

function newWorker(): Worker {
  return new Worker(new URL("worker.js", import.meta.url), {
    resourceLimits: { maxOldGenerationSizeMb: 4096 },
  });
}
