import { isVisible } from "../ledger/ledger.ts";
import type { Target } from "./content.ts";
import type { Draft, DraftFile } from "./draft.ts";
import { changeOf } from "./history.ts";
import { ancestorsOf, byPath } from "./path.ts";
import type { Planning } from "./switching.ts";
import type { Version } from "./version.ts";

/**
 * Fits a draft's writes into the tree. Folders come back for the files that need them, and go when an agent
 * made them and they are empty again. A write that has no room is dropped, and its rename partner with it.
 */
export function fitIntoTree(planning: Planning, draft: Draft): Draft {
  const { disk } = planning;
  const files = new Map(draft.files.map((file) => [file.path, file]));
  const kindAfter = (path: string): Version["kind"] | Target["kind"] =>
    (files.get(path)?.write?.target ?? disk.versionAt(path)).kind;
  const isEmptied = (folder: string): boolean =>
    disk.childrenOf(folder).every((child) => kindAfter(child) === "absent");
  const leave = ({ path, write }: DraftFile, reason: string): void => {
    files.delete(path);
    if (write?.contents) draft.left.push({ path, reason });
  };

  const stopped = new Set([...draft.blocked, ...draft.left].map(({ path }) => path));
  for (let size = -1; size !== files.size;) {
    size = files.size;
    for (const file of [...files.values()].sort(byPath).reverse()) {
      if (!file.write) continue;
      const { before, target, partner } = file.write;
      const obstacle = ancestorsOf(file.path).find((path) =>
        ["file", "new-file", "link"].includes(kindAfter(path)),
      );
      if (partner !== undefined && stopped.has(partner) && !files.has(partner)) {
        leave(file, `it is one rename with ${partner}`);
      } else if (target.kind !== "absent" && obstacle !== undefined) {
        leave(file, `${obstacle} is no longer a folder`);
      } else if (before.kind === "folder" && target.kind !== "folder" && !emptiedWithFolders(file.path)) {
        leave(file, "it is now a folder that holds other files");
      } else continue;
      stopped.add(file.path);
    }
  }

  const writes = [...files.values()].filter((file) => file.write);
  const foldersAbove = (gone: boolean): string[] => {
    const below = writes.filter(({ write }) => (write?.target.kind === "absent") === gone);
    return [...new Set(below.flatMap(({ path }) => ancestorsOf(path)))].sort().reverse();
  };
  const needed = new Set(foldersAbove(false));
  for (const path of needed) {
    if (kindAfter(path) !== "absent") continue;
    if (files.has(path)) files.delete(path);
    if (disk.versionAt(path).kind === "absent") {
      files.set(path, { path, write: { before: disk.versionAt(path), target: lastFolder(planning, path) } });
    }
  }
  for (const path of foldersAbove(true)) {
    if (files.has(path) || needed.has(path) || !isEmptied(path) || !isAgentsFolder(planning, draft, path))
      continue;
    files.set(path, { path, write: { before: disk.versionAt(path), target: { kind: "absent" } } });
  }
  return { ...draft, files: [...files.values()].sort(byPath) };

  /** Like `isEmptied`, but counting on the folders inside that will go with their files. */
  function emptiedWithFolders(folder: string): boolean {
    return disk
      .childrenOf(folder)
      .every(
        (child) =>
          kindAfter(child) === "absent" ||
          (disk.childrenOf(child).length > 0 &&
            isAgentsFolder(planning, draft, child) &&
            emptiedWithFolders(child)),
      );
  }
}

function lastFolder({ ledgers }: Planning, path: string): Target {
  const versions = (ledgers.history.paths.get(path) ?? []).map((event) => changeOf(event)?.before);
  return versions.findLast((version) => version?.kind === "folder") ?? { kind: "folder", mode: 0o755 };
}

/** A restore says for itself which folders go. */
function isAgentsFolder({ ledgers, disk }: Planning, draft: Draft, path: string): boolean {
  if (draft.action.verb === "restore" || disk.versionAt(path).kind !== "folder") return false;
  if (!ledgers.history.paths.has(path)) return false;
  const ledger = ledgers.of(path);
  const maker = ledger.forms.findLast((cell) => isVisible(cell))?.addedBy;
  return maker !== undefined && ledgers.authorOf(ledger, maker).kind === "agent";
}
