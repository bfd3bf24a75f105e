import { execFile } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { systemCode } from "../fault.ts";

type Pair = [from: string | Buffer, to: string | Buffer];

/** Node cannot reach extended attributes and ACLs, but `cp` can. That of macOS copies the bytes too. */
const OPTIONS: Partial<Record<NodeJS.Platform, string[]>> = {
  linux: ["--attributes-only", "--preserve=mode,xattr"],
  darwin: ["-p"],
};

/** Passes on the extended attributes and ACLs of files that are being replaced, where the system allows. */
export class Attributes {
  #waiting: Pair[] = [];
  #copied: Promise<void> = Promise.resolve();

  /** It may also set the mode and bytes of `to`. Calls that are made together share one process. */
  copy(...pair: Pair): Promise<void> {
    if (this.#waiting.push(pair) === 1)
      this.#copied = Promise.resolve().then(() => copyAll(this.#waiting.splice(0)));
    return this.#copied;
  }
}

/** `cp` takes many files only if they keep their names, so each pair is two links of one name. */
async function copyAll(pairs: Pair[]): Promise<void> {
  const options = OPTIONS[process.platform];
  if (!options) return;
  let cwd: string | undefined;
  try {
    cwd = mkdtempSync(join(tmpdir(), "keepundo-"));
    mkdirSync(join(cwd, "to"));
    for (const [index, [from, to]] of pairs.entries()) {
      symlinkSync(from, join(cwd, `${index}`));
      symlinkSync(to, join(cwd, "to", `${index}`));
    }
    const words = [...options, ...Object.keys(pairs), "to"];
    await new Promise((ended) => execFile("/bin/cp", words, { cwd, env: {}, timeout: 10_000 }, ended));
  } catch (error) {
    // A file's bytes matter more: with no `cp` that can do this, or no room for the links, they are still written.
    if (!systemCode(error)) throw error;
  } finally {
    if (cwd) rmSync(cwd, { recursive: true, force: true });
  }
}
