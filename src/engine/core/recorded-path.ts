import { folded } from "../../disk/names.ts";
import { statAt } from "../../disk/read.ts";
import { asListed } from "../../disk/spelling.ts";
import { ifReadable } from "../../fault.ts";
import type { WorkspacePath } from "../../history/ids.ts";
import { platform } from "../../platform/index.ts";
import type { Core } from "./core.ts";
import { userPath } from "./locate.ts";

/**
 * A path that the user gave, as history spells it. Where a disk folds names, people type `readme.md` for `README.md`,
 * and cannot see which way an accent is written. A spelling that history knows always means itself.
 */
export function recordedPath({ root, tree, history }: Core, given: string): WorkspacePath {
  const path = userPath(root, given);
  if (!platform.files.foldsCase || tree.get(path) || history.paths.has(path)) return path;
  if (ifReadable(() => statAt(root, path))) return asListed(root, path);
  const wanted = folded(path);
  return [...history.paths.keys()].findLast((each) => folded(each) === wanted) ?? path;
}
