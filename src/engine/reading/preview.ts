import type { Splice } from "../../ledger/diff.ts";
import type { Core } from "../core/core.ts";
import type { Shown } from "../core/shown.ts";
import type { FileChange } from "../views/changes.ts";
import { countsOf, fileChange, guarded, wholeDiff } from "./change.ts";

const CONTEXT = 3;
/** The changed lines that one preview holds. Files beyond it have only their counts. */
const PREVIEW_LINES = 600;

/** A file that is `vital` has its lines however many they are. Without `splices`, its two sides are compared. */
export type Previewer = (
  file: Pick<Shown, "path" | "oldPath" | "before" | "after" | "remarks"> & { splices?: Splice[] },
  vital?: boolean,
) => FileChange;

/** Gives each file as a plan shows it: with `preview`, with its lines for as long as those are few. */
export function previewer(core: Core, preview = false): Previewer {
  let budget = preview ? PREVIEW_LINES : 0;
  return (file, vital) => {
    core.rightOfWay.giveWay();
    const splices = file.splices?.map((splice) => ({ splice })) ?? wholeDiff(file.before, file.after);
    const shown = guarded(core, { ...file, splices });
    const { added, removed } = countsOf(shown.splices.map(({ splice }) => splice));
    const fits = added + removed < budget;
    if (fits) budget -= added + removed;
    return fileChange(shown, vital || fits ? CONTEXT : undefined);
  };
}
