import type { Content } from "../../ledger/ledger.ts";
import type { Core } from "../core.ts";
import type { FileChange } from "../views.ts";
import { countsOf, fileChange, guarded, wholeDiff } from "./change.ts";

const CONTEXT = 3;
/** The changed lines that one preview holds. Files beyond it have only their counts. */
const PREVIEW_LINES = 600;

/** A file that is `vital` has its lines however many they are. */
export type Previewer = (
  path: string,
  before: Content,
  after: Content,
  oldPath?: string,
  vital?: boolean,
) => FileChange;

/** Gives each file as a plan shows it: with `preview`, with its lines for as long as those are few. */
export function previewer(core: Core, preview = false): Previewer {
  let budget = preview ? PREVIEW_LINES : 0;
  return (path, before, after, oldPath, vital) => {
    const shown = guarded(core, { path, oldPath, before, after, splices: wholeDiff(before, after) });
    const { added, removed } = countsOf(shown.splices.map(({ splice }) => splice));
    const fits = added + removed < budget;
    if (fits) budget -= added + removed;
    return fileChange(shown, vital || fits ? CONTEXT : undefined);
  };
}
