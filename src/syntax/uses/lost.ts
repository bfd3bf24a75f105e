import { type Reference, TOP } from "../outline/outline.ts";
import { ALL_KINS, type Kin, kinOf } from "./kins.ts";
import { Lookup, type World } from "./lookup.ts";
import { suspectsIn, type Undoing, type User, usersAmong } from "./suspects.ts";
import { ParseBudget, worldOf } from "./worlds.ts";

// A reference is *lost* if one step on its way succeeds before an undo and fails after it. Both states are read by the
// same rules, so what the rules do not understand fails in both, and raises no alarm.

/** A line that stays, by its present place, and the name or the file that it would lack. */
export interface Lost {
  path: string;
  line: number;
  name?: string;
  file?: string;
}

const MAX_PARSED = 2 * 1024 * 1024;

/** Rejects if the parsers fail. */
export async function lostReferences(undoing: Undoing): Promise<{ lost: Lost[]; isComplete: boolean }> {
  const { before, after, written, recent } = undoing;
  const budget = new ParseBudget(MAX_PARSED);
  const lost: Lost[] = [];
  let isCut = false;
  for (const kin of ALL_KINS) {
    if (!recent.isCut && !recent.paths.some((path) => kinOf(path) === kin)) continue;
    const suspects = suspectsIn(undoing, kin);
    const reachesOut = suspects.names.size + suspects.members.size + suspects.files.size > 0;
    isCut ||= reachesOut && recent.isCut;
    const paths = new Set([...written, ...(reachesOut ? recent.paths : [])]);
    const around = { kin, changed: [...paths].filter((path) => kinOf(path) === kin), written, budget };
    const worlds = {
      before: worldOf(before, { ...around, isThorough: false }),
      after: worldOf(after, { ...around, isThorough: true }),
    };
    for (const user of usersAmong(around.changed, undoing, kin, suspects))
      lost.push(...(await lostIn({ kin, ...worlds, ...user })));
  }
  return { lost, isComplete: !isCut && !budget.isSpent };
}

interface Inquiry extends User {
  kin: Kin;
  before: World;
  after: World;
}

async function lostIn(inquiry: Inquiry): Promise<Lost[]> {
  const { before, after, present, path, rewrite, isSuspect } = inquiry;
  const outline = await after.outlineOf(path);
  const isPlainlyThere = ({ spelled, isImport }: Reference): boolean => {
    const definition =
      spelled.length === 1 ? outline?.definitions.get(TOP)?.get(spelled[0] ?? "") : undefined;
    return !isImport && definition !== undefined && !definition.isImport;
  };
  const open =
    outline?.references.filter((each) => each.route && !isPlainlyThere(each) && isSuspect(each)) ?? [];
  const old = open.length > 0 ? await before.outlineOf(present) : undefined;
  // A result that no longer parses is a close call already, and its outline means little.
  if (!old || !outline || (outline.hasErrors && !old.hasErrors)) return [];
  const keyOf = (line: number, { spelled, isImport }: Reference): string =>
    `${line} ${isImport} ${spelled.join(" ")}`;
  const twins = new Map(old.references.map((reference) => [keyOf(reference.line, reference), reference]));
  const verdicts = new Map<string, Pick<Lost, "name" | "file"> | undefined>();
  const lost: Lost[] = [];
  for (const reference of open) {
    const twin = rewrite
      .linesBefore(reference.line)
      .flatMap((line) => twins.get(keyOf(line, reference)) ?? [])[0];
    if (!twin) continue;
    const key = JSON.stringify([twin, reference].map((each) => ({ ...each, line: 0 })));
    if (!verdicts.has(key)) verdicts.set(key, await lackOf(inquiry, twin, reference));
    const lack = verdicts.get(key);
    if (lack) lost.push({ path: present, line: twin.line, ...lack });
  }
  return lost.sort((a, b) => a.line - b.line);
}

async function lackOf(
  { kin, before, after, present, path }: Inquiry,
  twin: Reference,
  reference: Reference,
): Promise<Pick<Lost, "name" | "file"> | undefined> {
  const earlier = new Lookup(before, kin, present);
  const wasMissing = await earlier.missingFor(twin);
  if (earlier.passed.size === 0) return undefined;
  const missing = await new Lookup(after, kin, path).missingFor(reference);
  const passed = missing && missing.step !== wasMissing?.step ? earlier.passed.get(missing.step) : undefined;
  if (!missing || !passed || missing.doubts.includes(passed.way)) return undefined;
  if (!reference.isImport) return { name: reference.spelled.at(-1) };
  return passed.file === undefined ? { name: missing.name } : { file: passed.file };
}
