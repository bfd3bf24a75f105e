// Unsaved buffers are kept in files, not in the daemon: they must hold while it is down, and for the library too.
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { uptime } from "node:os";
import { join } from "node:path";
import { systemCode } from "../../fault.ts";
import type { Places } from "../../places.ts";
import { isAlive } from "../recording/windows.ts";

/** Says which files this process has unsaved changes to, by their absolute paths. That holds until it says otherwise, or ends. */
export function declareUnsaved(places: Places, files: string[]): void {
  const list = join(editorsFolder(places), String(process.pid));
  if (files.length === 0) return rmSync(list, { force: true });
  mkdirSync(editorsFolder(places), { recursive: true, mode: 0o700 });
  writeFileSync(`${list}.new`, files.join("\0"), { mode: 0o600 });
  renameSync(`${list}.new`, list);
}

/** The files that a living editor has unsaved changes to. What a dead one left is removed. */
export function unsavedFiles(places: Places): string[] {
  const folder = editorsFolder(places);
  const bootedAt = Date.now() - uptime() * 1000;
  const names = unlessGone(() => readdirSync(folder)).filter((name) => /^[1-9]\d*$/.test(name));
  return names.flatMap((name) =>
    unlessGone(() => {
      const list = join(folder, name);
      // Since a restart of the machine, the same number means another process.
      if (isAlive(Number(name)) && statSync(list).mtimeMs > bootedAt)
        return readFileSync(list, "utf8").split("\0").filter(Boolean);
      rmSync(list);
      return [];
    }),
  );
}

function editorsFolder({ data }: Places): string {
  return join(data, "editors");
}

/** An editor removes its list whenever it has saved everything. */
function unlessGone(read: () => string[]): string[] {
  try {
    return read();
  } catch (error) {
    if (systemCode(error) === "ENOENT") return [];
    throw error;
  }
}
