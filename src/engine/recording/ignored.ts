import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { endangered, isLog, type Threat } from "../../disk/ignored.ts";
import { pathIn, resolved } from "../../disk/paths.ts";
import { ifVisible, statAt } from "../../disk/read.ts";
import type { Entry, Skipped } from "../../history/entry.ts";
import { ancestorsOf, parentOf } from "../../history/path.ts";
import { fits } from "../../policy/words.ts";
import type { Core } from "../core.ts";
import { footprintFor } from "../evidence/footprints.ts";
import { ignoredCopies, noteIgnoredCopies } from "../retention/ignored-copies.ts";
import { tryCapture } from "./capture.ts";

const MAX_NAMED = 20;

/**
 * Stores the ignored paths that a call is about to delete, move or overwrite, and gives those that it could not. A tool
 * that runs no command may do so to any path in its `names`. Call it after a capture, and before the window opens.
 */
export async function storeEndangered(
  core: Core,
  cwd: string,
  { command, names = [] }: { command?: string; names?: string[] },
): Promise<Skipped[]> {
  const copies = [...ignoredCopies(core).keys()];
  if (core.tree.irreplaceable + copies.length === 0) return [];
  const { destroys = [], mayDestroy = [] } = command ? footprintFor(core, cwd, { command }) : {};
  const named = names.map((name) => resolve(cwd, name)).filter((path) => existsSync(path));
  const threats = [
    ...Array.from(destroys, ([absolute, how]) => threatOf(core.root, absolute, how)),
    ...named.map((absolute) => threatOf(core.root, resolved(absolute), "written")),
  ].filter((threat) => threat !== undefined);
  const risks = [...mayDestroy].flatMap(([absolute, reach]) => riskOf(core.root, absolute, reach) ?? []);
  if (threats.length + risks.length === 0) return [];
  const { fitting, unfit } = endangered(core, threats, "plain");
  // What is only at risk may as well be read, so no turn is warned of it.
  const stored = [...new Set([...fitting, ...endangered(core, risks, "possible").fitting])];
  const fault = stored.length > 0 && (await tryCapture(core, { named: stored }));

  const threatened = new Set([...threats, ...risks].flatMap(({ path, only }) => (only ? [] : path)));
  const again = copies.filter((path) => [path, ...ancestorsOf(path)].some((each) => threatened.has(each)));
  noteIgnoredCopies(core, fault ? again : [...again, ...stored]);
  const lost = (path: string, why: Skipped["lost"]): Skipped => ({ path, why: "ignored", lost: why });
  return [
    ...Array.from(unfit, ([path, why]) => lost(path, why)),
    ...(fault ? fitting.map((path) => lost(path, "not-stored")) : []),
  ].slice(0, MAX_NAMED);
}

/** The entry that names, on a window's turn, what it is about to change beyond our reach. */
export function warning(windows: number[], skipped: Skipped[]): Entry {
  return { kind: "step", cause: { kind: "windows", windows }, changes: [], skipped };
}

function riskOf(root: string, absolute: string, reach: "file" | "tree"): Threat | undefined {
  const path = pathIn(root, absolute);
  if (path === undefined || isLog(path)) return undefined;
  if (reach === "tree") return { path, deep: true };
  return ifVisible(() => statAt(root, path))?.isFile() ? { path, deep: false } : undefined;
}

/** `absolute` is as the shell reader gives it, with `…` for what only running the line would tell. */
function threatOf(root: string, absolute: string, how: "erased" | "written"): Threat | undefined {
  const path = absolute.startsWith("…") ? undefined : pathIn(root, absolute);
  // A log is there to be written.
  if (path === undefined || (how === "written" && isLog(path))) return undefined;
  if (!path.includes("…")) return { path, deep: how === "erased" };
  // Of `rm "$f"` nothing is plain. `data/…` and `…/*.db` say enough.
  if (/^[…*/]+$/.test(path)) return undefined;
  const pattern = path.replace(/…\/?/g, "*");
  return {
    path: parentOf(pattern.slice(0, pattern.indexOf("*") + 1)),
    deep: true,
    only: (found) => [found, ...ancestorsOf(found)].some((each) => fits(pattern, each)),
  };
}
