import { resolved } from "../../../disk/paths.ts";
import type { Places } from "../../../places.ts";
import { listedFiles, putFileList } from "./file-lists.ts";
import { editorsFolder } from "./folder.ts";

/** Says which files this process has unsaved changes to, by their absolute paths. That holds until it says otherwise, or ends. */
export function declareUnsaved(places: Places, files: string[]): void {
  putFileList(editorsFolder(places), files);
}

/** The files that a living editor has unsaved changes to. */
export function unsavedFiles(places: Places): string[] {
  return listedFiles(editorsFolder(places));
}

/** Whether any of the files that an edit names has unsaved changes. */
export function buffersOf(places: Places, files: string[] = []): "clean" | "unsaved" | undefined {
  if (files.length === 0) return undefined;
  return unsavedFiles(places).some((file) => files.includes(resolved(file))) ? "unsaved" : "clean";
}
