// The files of a removed worktree that hold secrets lie encrypted in `sealed/`, and not among its other files.
import { chmodSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { listFolder, located } from "../../disk/names.ts";
import { bytesAt, MAX_FILE_BYTES, modeIn, statAt } from "../../disk/read.ts";
import { isCalledSecrets } from "../../disk/secrets.ts";
import type { Core } from "../../engine/core/core.ts";
import { Fault, ifReadable } from "../../fault.ts";
import { childOf, nameOf } from "../../history/path.ts";
import { platform } from "../../platform/index.ts";
import { Seal } from "../../store/seal.ts";

/** A file's copy is named by its place in a list of these. One that has been forgotten keeps its place. */
export const sealedFile: z.ZodType<SealedFile> = z.object({
  path: z.string(),
  mode: z.int(),
  erased: z.literal(true).optional(),
});

export interface SealedFile {
  path: string;
  mode: number;
  erased?: true;
}

export interface SealedCopies {
  keyFile: string;
  folder: string;
  list: SealedFile[];
}

/** The files of a workspace that are sealed or hold a high-entropy value of one that is, and ignored ones that look secret. */
export function filesWithSecrets({ root, tree, store, coverage }: Core): SealedFile[] {
  const blobs = store.blobs.withSecrets();
  const uncovered = (path: string): SealedFile[] => {
    const stats = ifReadable(() => statAt(root, path));
    if (stats?.isDirectory()) {
      const names = /(^|\/)(node_modules|\.git)$/.test(path) ? [] : ifReadable(() => listFolder(root, path));
      return (names ?? []).flatMap((name) => uncovered(childOf(path, name)));
    }
    const isSecret = coverage.isSecret(path) || isCalledSecrets(nameOf(path));
    return isSecret && stats?.isFile() && stats.size <= MAX_FILE_BYTES ? [{ path, mode: modeIn(stats) }] : [];
  };
  return [...tree.paths()].flatMap((path) => {
    const version = tree.versionAt(path);
    if (version.kind === "uncovered")
      return ["ignored", "excluded"].includes(version.why) ? uncovered(path) : [];
    const holdsSecret = version.kind === "file" && (version.sealed || blobs.has(version.blob));
    return holdsSecret && statAt(root, path) ? { path, mode: version.mode } : [];
  });
}

/** Takes them out of `files`. Each goes only once its copy is whole, so this can be cut short and run again. */
export function sealAway(copies: SealedCopies, files: string): void {
  const seal = new Seal(copies.keyFile);
  for (const { path, copy } of copiesIn(copies)) {
    if (!statAt(files, path)?.isFile()) continue;
    writeFileSync(copy, seal.close(bytesAt(files, path)), { mode: 0o600, flush: true });
    rmSync(located(files, path));
  }
}

/** Throws unless `unseal` has all that it needs. */
export function assertUnsealable(copies: SealedCopies, files: string): void {
  const seal = new Seal(copies.keyFile);
  for (const each of copiesIn(copies)) if (!statAt(files, each.path)) opened(seal, each, files);
}

/** Puts them back. A file that is already in its place stays as it is. */
export function unseal(copies: SealedCopies, files: string): void {
  const seal = new Seal(copies.keyFile);
  for (const each of copiesIn(copies)) {
    const [file, draft] = [located(files, each.path), join(files, ".keepundo-unsealing.tmp")];
    if (existsSync(file)) continue;
    writeFileSync(draft, opened(seal, each, files), { mode: 0o600, flush: true });
    chmodSync(draft, each.mode);
    platform.files.rename(draft, file);
  }
}

/** Removes the copies of the files that the list marks as erased. */
export function dropErased({ folder, list }: SealedCopies): void {
  for (const [index, { erased }] of list.entries())
    if (erased) rmSync(join(folder, String(index)), { force: true });
}

function copiesIn({ folder, list }: SealedCopies): (SealedFile & { copy: string })[] {
  return list.flatMap((file, index) => (file.erased ? [] : { ...file, copy: join(folder, String(index)) }));
}

function opened(seal: Seal, { path, copy }: { path: string; copy: string }, files: string): Buffer {
  try {
    return seal.open(readFileSync(copy));
  } catch {
    const message = `The saved copy of ${path} is missing, damaged or sealed with another key.`;
    throw new Fault("damaged-store", message, `The other files are in ${files}.`);
  }
}
