import { mkdir, realpath, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { batchesOf } from "../../../batches.ts";
import { located } from "../../../disk/names.ts";
import type { Material } from "../material.ts";
import type { CritiqueSource } from "../requests.ts";
import { systemCode } from "../../../fault.ts";
import { parentOf } from "../../../history/path.ts";
import type { Places } from "../../../places.ts";

/** What an agent reads as its own settings, hooks, plugins or orders. The change itself still shows them. */
const AGENTS_OWN =
  /(^|\/)(\.(git|claude|codex|gemini|copilot|opencode|pi|qwen|cline|clinerules|agents|cursor|vscode|plugin|claude-plugin)|\.(mcp|lsp|claude|keepundo)\.json|opencode\.jsonc?|(agents|claude|gemini|qwen)(\.\w+)?\.md|\.github\/(hooks|agents|skills|extensions|instructions|plugins?|copilot[^/]*|(mcp|lsp)\.json))(\/|$)/i;
/** A commit can name a path that no checkout would write. Windows has other spellings for a name, too. */
const UNSAFE = /(^|\/)\.{0,2}(\/|$)|[\\:]|[. ](\/|$)|~\d/;
/** Two names that this file system takes for one, or a name that it cannot hold. */
const UNWRITABLE = ["EEXIST", "EISDIR", "ENOTDIR", "ENAMETOOLONG", "EILSEQ", "EINVAL"];

export function copiesFolder({ data }: Places): string {
  return join(data, "copies");
}

export function removeCopy(folder: string): Promise<void> {
  return rm(folder, { recursive: true, force: true, maxRetries: 5 });
}

/** Writes a critic's copy into `folder`, and gives its real path. It holds plain files only, none executable. */
export async function makeCopy(
  folder: string,
  { files, sources }: Pick<Material, "files" | "sources">,
  fetch: (sources: CritiqueSource[]) => Promise<{ path: string; text: string }[]>,
): Promise<string> {
  // An empty repository, at which an agent's search for project settings in the folders above ends.
  for (const name of ["objects", "refs"])
    await mkdir(join(folder, ".git", name), { recursive: true, mode: 0o700 });
  await writeFile(join(folder, ".git", "HEAD"), "ref: refs/heads/main\n");

  const made = new Set<string>();
  const write = async ({ path, text }: { path: string; text?: string }): Promise<void> => {
    if (text === undefined || AGENTS_OWN.test(path) || UNSAFE.test(path)) return;
    try {
      if (!made.has(parentOf(path))) await mkdir(located(folder, parentOf(path)), { recursive: true });
      made.add(parentOf(path));
      await writeFile(located(folder, path), text, { flag: "wx", mode: 0o600 });
    } catch (error) {
      if (!UNWRITABLE.includes(systemCode(error) ?? "")) throw error;
    }
  };
  // The reviewed versions go first, and nothing is written over.
  for (const file of files) await write(file);
  for (const batch of batchesOf(sources)) await Promise.all((await fetch(batch)).map(write));
  return realpath(folder);
}
