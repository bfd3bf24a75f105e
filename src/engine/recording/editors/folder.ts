import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { systemCode } from "../../../fault.ts";
import type { Places } from "../../../places.ts";
import { platform } from "../../../platform/index.ts";

/** Where editors leave what they have to say. */
export function editorsFolder({ data }: Places): string {
  return join(data, "editors");
}

/** A reader sees the old text or the new. It need not survive a power cut. */
export function putFile(file: string, text: string): void {
  mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
  writeFileSync(`${file}.new`, text, { mode: 0o600 });
  platform.files.rename(`${file}.new`, file);
}

/** An editor removes its files when it likes. */
export function unlessGone<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (systemCode(error) === "ENOENT") return undefined;
    throw error;
  }
}
