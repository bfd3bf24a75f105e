import { statAt } from "../../../disk/read.ts";
import { ifReadable } from "../../../fault.ts";
import type { Window } from "../../../history/history.ts";
import type { Change } from "../../../history/version.ts";
import type { Core } from "../../core/core.ts";
import type { OutputFile } from "./outputs.ts";

const MAX_COMPARED_BYTES = 1024 * 1024;
/** FAT keeps times to two seconds. */
const COARSEST_FILE_TIME = 2000;

/** A change as a call's footprint looks at it. Nothing is read until that asks. */
export function examined(core: Core, change: Change, { entry }: Window): OutputFile {
  const began = ((entry.kind === "call" ? entry.since : undefined) ?? entry.at) - COARSEST_FILE_TIME;
  const texts = new Map<string, string>();
  const text = (side: "before" | "after"): string | undefined => {
    const version = change[side];
    if (version.kind !== "file" || version.size > MAX_COMPARED_BYTES) return undefined;
    // A version that the store has lost is no evidence. `check` reports it.
    if (!texts.has(side)) texts.set(side, ifReadable(() => core.store.blobs.read(version).toString()) ?? "");
    return texts.get(side);
  };
  const isBackdated = (): boolean => {
    const stats = ifReadable(() => statAt(core.root, change.path));
    // A file that a person has moved in is old too, but so is its inode.
    return stats?.isFile() === true && stats.mtimeMs < began && stats.birthtimeMs >= began;
  };
  return { ...change, text, isBackdated };
}
