import type { Content } from "../../ledger/ledger.ts";
import type { Core } from "../core.ts";
import type { FileChange } from "../views.ts";
import { countsOf, fileChange, guarded, wholeDiff } from "./change.ts";

const CONTEXT = 3;
/** The changed lines that one preview holds. Files beyond it have only their counts. */
const PREVIEW_LINES = 600;

/** Gives each file as a plan shows it: with `preview`, with its lines for as long as those are few. */
export function previewer(
  core: Core,
  preview = false,
): (path: string, before: Content, after: Content, oldPath?: string) => FileChange {
  let budget = preview ? PREVIEW_LINES : 0;
  return (path, before, after, oldPath) => {
    const shown = guarded(core, { path, oldPath, before, after, splices: wholeDiff(before, after) });
    const { added, removed } = countsOf(shown.splices.map(({ splice }) => splice));
    const fits = added + removed < budget;
    if (fits) budget -= added + removed;
    return fileChange(shown, fits ? CONTEXT : undefined);
  };
}
