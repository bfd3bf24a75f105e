import type { Draft, DraftFile } from "../../history/draft.ts";
import type { Core } from "../core.ts";
import { pathIn, resolved } from "../locate.ts";
import { unsavedFiles } from "./unsaved.ts";

const REASON = "it has unsaved changes in an editor; save or revert it there first";

/** Blocks every write to a file with an unsaved buffer, whose next save would have to lose either the one or the other. */
export function sparingUnsaved({ places, root }: Core, draft: Draft): Draft {
  if (!draft.files.some(({ write }) => write)) return draft;
  const unsaved = new Set(unsavedFiles(places).flatMap((file) => pathIn(root, resolved(file)) ?? []));
  const isSpared = ({ path, write }: DraftFile): boolean => write !== undefined && unsaved.has(path);
  const blocked = draft.files
    .filter(isSpared)
    .map(({ path }) => ({ path, reason: REASON, conflicts: [], unsaved: true as const }));
  return {
    ...draft,
    files: draft.files.filter((file) => !isSpared(file)),
    blocked: [...draft.blocked, ...blocked],
  };
}
