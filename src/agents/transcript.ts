import { createReadStream, statSync, watch } from "node:fs";
import { basename, dirname } from "node:path";
import { type ParseError, parse } from "jsonc-parser";

/**
 * Follows what an agent appends to its transcript from now on, until the returned function is called. It keeps
 * nothing. A transcript is a hint: where it cannot be followed, a call without an end is only closed later.
 */
export function followTranscript(path: string, onLine: (line: unknown) => void): () => void {
  let offset = 0;
  let partial = Buffer.alloc(0);
  let reading = Promise.resolve();
  let following = true;

  async function read(): Promise<void> {
    const chunks: Buffer[] = await createReadStream(path, { start: offset }).toArray();
    offset += chunks.reduce((sum, chunk) => sum + chunk.length, 0);
    const bytes = Buffer.concat([partial, ...chunks]);
    const end = bytes.lastIndexOf("\n") + 1;
    partial = bytes.subarray(end);
    for (const line of bytes.toString("utf8", 0, end).split("\n")) {
      const errors: ParseError[] = [];
      const value: unknown = parse(line, errors);
      if (following && errors.length === 0) onLine(value);
    }
  }

  try {
    offset = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
    // The folder is watched, since an agent's first call can come before it has written the file.
    const watcher = watch(dirname(path), { persistent: false }, (_, name) => {
      if (name === basename(path)) reading = reading.then(read).catch(stop);
    });
    function stop(): void {
      following = false;
      watcher.close();
    }
    watcher.on("error", stop);
    return stop;
  } catch {
    return () => {};
  }
}
