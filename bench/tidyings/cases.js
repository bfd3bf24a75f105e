// Makes cases from a repository's history. A case is a list of pairs: a real change, then the same after each tidying.
import { isUtf8 } from "node:buffer";
import { git, seeded } from "../measure.js";
import { canFormat, formatAll, USUAL } from "./formatters.js";
import { plant } from "./plants.js";
import { languageOf, sameFiles, shuffled } from "./source.js";
import {
  carelessly,
  formatted,
  moveOut,
  moveWithin,
  neighbourOf,
  renameFile,
  renameName,
  restyle,
  wrap,
} from "./tidy.js";

const MAX_BYTES = 100_000;
/** Changes tried for each case wanted. Some kinds suit few: Go has no other house style. */
const TRIES = 20;

export const KINDS = {
  format: formatOnSave,
  style: once(restyle),
  file: once(renameFile),
  name: once(renameName),
  move: once(moveWithin),
  extract: once(moveOut),
  wrap: once(wrap),
  together: async (pair, random) => {
    const pairs = await several(pair, random);
    return pairs && [pairs[0], { ...pairs.at(-1), isOneSided: pairs.some(({ isOneSided }) => isOneSided) }];
  },
  successive: several,
};

export async function casesOf(repository, kind, { seed, count }) {
  const random = seeded(seed * 1000 + Object.keys(KINDS).indexOf(kind));
  const changes = changesIn(repository);
  const cases = [];
  for (let tries = count * TRIES; tries > 0 && cases.length < count && changes.length > 0; tries--) {
    const [{ path, blobs }] = changes.splice(random(changes.length), 1);
    const [before, after] = blobs.map((blob) => treeWith(repository, path, blob));
    const pairs = before && after && (await KINDS[kind]({ before, after }, random));
    const last = pairs?.at(-1);
    if (!last || !isTidying(pairs[0], last) || !(await formatAll(last.before, USUAL))) continue;
    const planted = await plant(last, random);
    if (planted || (await formatAll(last.after, USUAL)))
      cases.push({ id: blobs[1].slice(0, 8), pairs, planted });
  }
  return cases;
}

/** It did something, and the change is still there. */
function isTidying(pair, tidied) {
  return (
    tidied !== undefined && !sameFiles(pair.after, tidied.after) && !sameFiles(tidied.before, tidied.after)
  );
}

function once(tidy) {
  return async (pair, random) => [pair, await tidy(pair, random)];
}

async function formatOnSave(pair, random) {
  const saved = await formatted(pair, USUAL);
  const typed = isTidying({ after: {} }, saved) && (await carelessly(saved, random));
  return typed ? [typed, saved] : undefined;
}

/** Three or four tidyings, in any order. */
async function several(pair, random) {
  const pairs = [pair];
  for (const tidy of shuffled(
    [restyle, renameFile, renameName, random(2) ? moveWithin : moveOut, wrap],
    random,
  )) {
    const tidied = pairs.length <= 4 ? await tidy(pairs.at(-1), random) : undefined;
    // One that only tidies what the change added cannot come before the change.
    if (isTidying(pairs.at(-1), tidied))
      pairs.push({ ...tidied, isOneSided: sameFiles(pairs.at(-1).before, tidied.before) });
  }
  return pairs.length > 3 ? pairs : undefined;
}

function changesIn(repository) {
  const log = git([
    "-C",
    repository,
    "log",
    "--no-merges",
    "--raw",
    "--no-abbrev",
    "--no-renames",
    "--format=",
  ]);
  return Array.from(log.toString().matchAll(/^:100\d+ 100\d+ (\w+) (\w+) M\t(.*)$/gm))
    .map(([, before, after, path]) => ({ path, blobs: [before, after] }))
    .filter(({ path, blobs }) => canFormat(path) && blobs[0] !== blobs[1]);
}

/** The file beside a small neighbour. Nothing unless it is UTF-8 whose every line ends in a line feed alone. */
function treeWith(repository, path, blob) {
  const bytes = git(["-C", repository, "cat-file", "blob", blob]);
  if (bytes.length > MAX_BYTES || !isUtf8(bytes) || bytes.includes("\r") || bytes.at(-1) !== 10)
    return undefined;
  return { [path]: bytes.toString(), [neighbourOf(path)]: languageOf(path).neighbour };
}
