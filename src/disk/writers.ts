import { platform } from "../platform/index.ts";
import { located } from "./names.ts";

/**
 * Those of the files that a process has open for writing, each with the reason to leave it: if it were replaced, the
 * process would write on into a file with no name.
 */
export async function openForWriting(root: string, paths: readonly string[]): Promise<Map<string, string>> {
  if (paths.length === 0) return new Map();
  const reasons = await platform.files.writersOf(paths.map((path) => located(root, path)));
  return new Map(paths.flatMap((path, index) => (reasons[index] ? [[path, reasons[index]]] : [])));
}
