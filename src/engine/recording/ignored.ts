import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { endangered, isIgnored, isLog, type Threat } from "../../disk/ignored.ts";
import { pathIn, resolved } from "../../disk/paths.ts";
import { ifVisible, statAt } from "../../disk/read.ts";
import type { Entry, Skipped } from "../../history/entry.ts";
import { ancestorsOf, parentOf } from "../../history/path.ts";
import { fits } from "../../policy/words.ts";
import type { Core } from "../core/core.ts";
import type { Successors } from "./evidence/archives.ts";
import type { CallInput } from "./evidence/footprint.ts";
import { footprintFor } from "./evidence/footprints.ts";
import { ignoredCopies, noteIgnoredCopies } from "./ignored-copies.ts";
import { unpackedFiles } from "./archive-members.ts";
import { tryCapture } from "./capture.ts";

const MAX_NAMED = 20;

export interface Precautions {
  /** The paths that could not be stored. */
  unstored: Skipped[];
  /** What stored files are about to become. Those are covered too, so that an undo which brings back `a` takes `a.gz` away. */
  successors: string[];
}

export const NO_PRECAUTIONS: Precautions = { unstored: [], successors: [] };

/**
 * Stores the ignored paths that a call is about to delete, move or overwrite. A tool
 * that runs no command may do so to any path in its `names`. Call it after a capture, and before the window opens.
 */
export async function storeEndangered(
  core: Core,
  cwd: string,
  { command, shell, names = [] }: CallInput,
): Promise<Precautions> {
  const copies = [...ignoredCopies(core).keys()];
  if (core.tree.irreplaceable + copies.length === 0) return NO_PRECAUTIONS;
  const footprint = command ? footprintFor(core, cwd, { command, shell }) : undefined;
  const { destroys = [], mayDestroy = [], unpackings = [], successors: ways = [] } = footprint ?? {};
  const named = names.map((name) => resolve(cwd, name)).filter((path) => existsSync(path));
  const threats = [
    ...Array.from(destroys, ([absolute, how]) => threatOf(core.root, absolute, how)),
    ...named.map((absolute) => threatOf(core.root, resolved(absolute), "written")),
  ].filter((threat) => threat !== undefined);
  const risks = [...mayDestroy].flatMap(([absolute, reach]) => riskOf(core.root, absolute, reach) ?? []);
  for (const unpacking of unpackings) {
    // An archive that the line writes first is not yet what will be unpacked.
    const isStale = footprint?.destroys.get(unpacking.archive ?? "") === "written";
    const files = isStale ? undefined : await unpackedFiles(core, unpacking);
    threats.push(...(files ?? []).flatMap((file) => overwritten(core, file) ?? []));
    // Of an archive that cannot be listed, any file there may be a member.
    const path = files ? undefined : pathIn(core.root, unpacking.into);
    if (path !== undefined) (isIgnored(core.tree, path) ? threats : risks).push({ path, deep: true });
  }
  if (threats.length + risks.length === 0) return NO_PRECAUTIONS;
  const { fitting, unfit } = endangered(core, threats, "plain");
  // What is only at risk may as well be read, so no turn is warned of it.
  const found = [...fitting, ...endangered(core, risks, "possible").fitting];
  const threatened = new Set([...threats, ...risks].flatMap(({ path, only }) => (only ? [] : path)));
  const again = copies.filter((path) => [path, ...ancestorsOf(path)].some((each) => threatened.has(each)));
  const successors = successorsOfAll(core.root, [...fitting, ...again], ways);
  const stored = [...new Set([...found, ...successors])];
  const fault = stored.length > 0 && (await tryCapture(core, { named: stored, basis: "audit" }));
  noteIgnoredCopies(core, fault ? again : [...again, ...stored]);
  const lost = (path: string, why: Skipped["lost"]): Skipped => ({ path, why: "ignored", lost: why });
  const unstored = [
    ...Array.from(unfit, ([path, why]) => lost(path, why)),
    ...(fault ? fitting.map((path) => lost(path, "not-stored")) : []),
  ].slice(0, MAX_NAMED);
  return { unstored, successors: fault ? [] : successors };
}

/** The entry that names, on a window's turn, what it is about to change beyond our reach. */
export function warning(windows: number[], skipped: Skipped[]): Entry {
  return { kind: "step", cause: { kind: "windows", windows }, changes: [], skipped };
}

/** Only those that are not there yet, since an undo takes them away. */
function successorsOfAll(root: string, paths: string[], successors: Successors[]): string[] {
  return paths
    .flatMap((path) => successors.flatMap((of) => of(join(root, path))))
    .flatMap((file) => (existsSync(file) ? [] : pathIn(root, file) || []));
}

/** A member that is not there yet overwrites nothing. */
function overwritten({ root }: Core, file: string): Threat | undefined {
  const path = pathIn(root, file);
  return path && !isLog(path) && existsSync(file) ? { path, deep: false } : undefined;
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
