// Plays one case through the built library, and judges what the undo left.
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, relative, sep } from "node:path";
import { pathToFileURL } from "node:url";
import { LIB, scratch } from "../measure.js";
import { CANONICAL, canFormat, format } from "./formatters.js";
import { addedLines, changedPaths, hunksOf, sameFiles } from "./source.js";

const { openWorkspace } = await import(pathToFileURL(join(process.env.LIB ?? LIB, "index.js")).href);
const base = scratch();
/** How many lines from the change a layout may differ. Further off, the undo had no reason to touch it. */
const NEAR = 5;

/**
 * Each way turns a case into a story: the `start`, the `steps`, the `request` and the `expected` files.
 * `counterpart` differs from `expected` by the real change alone.
 */
export const WAYS = {
  person: (pairs) => changeThenTidyings(pairs, "person"),
  agent: (pairs) => changeThenTidyings(pairs, "agent"),
  reverse: tidyingsThenChange,
};

function changeThenTidyings([change, ...tidied], by) {
  return {
    start: change.before,
    steps: [{ by: "agent", files: change.after }, ...tidied.map(({ after }) => ({ by, files: after }))],
    request: { verb: "undo", turn: 1 },
    expected: tidied.at(-1).before,
    counterpart: tidied.at(-1).after,
  };
}

function tidyingsThenChange([change, ...tidied]) {
  if (sameFiles(change.before, tidied.at(-1).before) || tidied.some(({ isOneSided }) => isOneSided))
    return undefined;
  return {
    start: change.before,
    steps: [
      ...tidied.map(({ before }) => ({ by: "agent", files: before })),
      { by: "person", files: tidied.at(-1).after },
    ],
    request: { verb: tidied.length > 1 ? "rewind" : "undo", turn: 1 },
    expected: change.after,
    counterpart: change.before,
  };
}

/** The files after the undo, and whether it was a close call. No files if it was refused. */
export async function play({ start, steps, request }) {
  const parent = mkdtempSync(join(base, "case-"));
  const folder = join(parent, "project");
  writeFiles(folder, start);
  const workspace = await openWorkspace(folder, { home: join(parent, "home") });
  try {
    for (const { by, files } of steps) {
      if (by === "agent") await workspace.beginTurn({ thread: "agent" });
      writeFiles(folder, files);
      await (by === "agent" ? workspace.endTurn() : workspace.capture());
    }
    const { result, plan } = await workspace.apply({ request: { ...request, closeCalls: true } });
    const reasons = [...plan.blocked, ...plan.left].map(({ path, reason }) => `${path}: ${reason}`);
    const closeCalls = plan.files.flatMap(({ closeCall }) => closeCall?.why ?? []);
    return { result, reasons, closeCalls, files: result === "refused" ? undefined : readFiles(folder) };
  } finally {
    await workspace.close();
    rmSync(parent, { recursive: true });
  }
}

/** `same` bytes, only the `layout` near the change differs, `wrong` or `refused`. */
export async function judge({ expected, counterpart }, files) {
  if (!files) return "refused";
  const paths = changedPaths(expected, files);
  for (const path of paths) {
    const hunks = hunksOf(counterpart[path], expected[path]);
    const isNear = (line) => hunks.some(({ fromB, toB }) => line >= fromB - NEAR && line < toB + NEAR);
    if (!addedLines(files[path], expected[path]).every(isNear)) return "wrong";
  }
  return paths.length === 0 ? "same" : (await sameButForLayout(expected, files)) ? "layout" : "wrong";
}

/**
 * Whether an undo that asked nothing took a planted edit with it. An edit that has no mark
 * is gone if the files are as they would be without it: as expected, or as the `unplanted` run left them.
 */
export async function isLost({ mark }, { files, closeCalls }, { expected }, unplanted) {
  if (!files || closeCalls.length > 0) return false;
  if (mark) return !Object.values(files).some((text) => text.includes(mark));
  return (
    (await sameButForLayout(expected, files)) || (unplanted !== undefined && sameFiles(unplanted, files))
  );
}

async function sameButForLayout(a, b) {
  for (const path of changedPaths(a, b)) {
    if (!(path in a && path in b && canFormat(path))) return false;
    const canonical = await format(path, a[path], CANONICAL);
    if (canonical === undefined || canonical !== (await format(path, b[path], CANONICAL))) return false;
  }
  return true;
}

/** Makes a folder hold these files and no others. */
export function writeFiles(folder, files) {
  mkdirSync(folder, { recursive: true });
  for (const path of changedPaths(readFiles(folder), files)) {
    const file = join(folder, path);
    mkdirSync(dirname(file), { recursive: true });
    if (path in files) writeFileSync(file, files[path]);
    else rmSync(file);
  }
}

function readFiles(folder) {
  const files = readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name));
  return Object.fromEntries(
    files.map((file) => [relative(folder, file).replaceAll(sep, "/"), readFileSync(file, "utf8")]),
  );
}
