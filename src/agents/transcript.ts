import { createReadStream, existsSync, type FSWatcher, statSync, watch } from "node:fs";
import { basename, dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { type ParseError, parse } from "jsonc-parser";

/** An agent makes its transcript's folder only some time after its first prompt. */
const FOLDER_PATIENCE = 10_000;

/**
 * Follows what an agent appends to its transcript from now on, until the returned function is called. It keeps
 * nothing. A transcript is a hint: where it cannot be followed, a call without an end is only closed later.
 */
export function followTranscript(path: string, onLine: (line: unknown) => void): () => void {
  let offset = 0;
  let partial = Buffer.alloc(0);
  let following = true;
  let watcher: FSWatcher | undefined;

  function stop(): void {
    following = false;
    watcher?.close();
  }

  async function start(): Promise<void> {
    offset = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
    const deadline = performance.now() + FOLDER_PATIENCE;
    while (following && !existsSync(dirname(path)) && performance.now() < deadline)
      await sleep(100, null, { ref: false });
    if (!following) return;
    watcher = watch(dirname(path), { persistent: false }, (_, name) => {
      if (name === basename(path)) reading = reading.then(read).catch(stop);
    }).on("error", stop);
    await read();
  }

  async function read(): Promise<void> {
    if (!following || !existsSync(path)) return;
    const chunks: Buffer[] = await createReadStream(path, { start: offset }).toArray();
    const bytes = Buffer.concat([partial, ...chunks]);
    const end = bytes.lastIndexOf("\n") + 1;
    offset += bytes.length - partial.length;
    partial = bytes.subarray(end);
    for (const line of bytes.toString("utf8", 0, end).split("\n")) {
      const errors: ParseError[] = [];
      const value: unknown = parse(line, errors);
      if (following && errors.length === 0) onLine(value);
    }
  }

  let reading = start().catch(stop);
  return stop;
}
