import { resolve } from "node:path";
import { Uri, workspace } from "vscode";
import { pathIn, resolved } from "../../src/disk/paths.ts";

/** The daemon names a workspace by its real path. The editor may have reached it through a link. */
export function locator(root: string): (path: string) => Uri {
  const folders = openFolders().map((uri) => ({ uri, real: resolved(uri.fsPath) }));
  return (path) => {
    const absolute = resolve(root, path);
    for (const { uri, real } of folders) {
      const inside = pathIn(real, absolute);
      if (inside !== undefined) return Uri.joinPath(uri, inside);
    }
    return Uri.file(absolute);
  };
}

export function openFolders(): Uri[] {
  return (workspace.workspaceFolders ?? []).flatMap(({ uri }) => (uri.scheme === "file" ? uri : []));
}

/** Those of `roots` that hold a file, the innermost first. */
export function rootsOf(roots: string[], file: Uri): string[] {
  const real = resolved(file.fsPath);
  return roots.filter((root) => pathIn(root, real) !== undefined).sort((a, b) => b.length - a.length);
}
