import type { GitEntries } from "../../git/entries.ts";
import { hasDoubtfulAuthor, type Offer, type Offered } from "../../history/commit.ts";
import { isFile } from "../../history/content.ts";
import type { DraftBlocked, DraftLeft } from "../../history/draft.ts";
import { type FamilyOffer, offersAsMade, offersIn } from "../../history/following/offers.ts";
import { offersWithMine } from "../../history/following/with-mine.ts";
import { hasKeep, type Turn } from "../../history/history.ts";
import { markOf } from "../../history/mark.ts";
import { ancestorsOf, byPath } from "../../history/path.ts";
import { editsOf, familyIn } from "../../history/scope.ts";
import { sameContent } from "../../ledger/ledger.ts";
import type { Core } from "../core/core.ts";
import { type Destination, type Survey, surveyed, type SurveyOptions } from "./survey.ts";

/** What git would be given, with nothing written yet. */
export interface Gathered {
  files: Offered[];
  blocked: DraftBlocked[];
  left: DraftLeft[];
  survey: Survey;
  /** The paths in which git has all that came before the offered edits, whoever wrote it. */
  tailPaths: Set<string>;
}

/** The paths in which an offer may have edits. It reads no ledger. */
export function offeredPaths(
  { history, ledgers }: Core,
  { thread, turns }: Offer,
  among: Iterable<string>,
): string[] {
  return [...among].filter(
    (path) => turns || familyIn(ledgers, path, { thread }).some((each) => hasKeep(history, each)),
  );
}

export async function gather(
  core: Core,
  to: Destination,
  offer: Offer,
  asked: string[],
  options: SurveyOptions = {},
): Promise<Gathered> {
  const { survey, tails, settled, barred, left } = await surveyed(core, to, offer, asked, options);
  const byLedgers = survey.families.flatMap((family) => {
    const offered = offeredIn(core, survey, family);
    const isWhole = family.every((path) => survey.asked.has(path) && !barred.has(path));
    if (offered.length === 0 && isWhole) settled.add(family);
    return offered;
  });
  const results = [...withGitsModes(survey, tails), ...byLedgers];
  const blocked = results.flatMap((each) =>
    "reason" in each ? { path: each.path, reason: each.reason, conflicts: each.conflicts } : [],
  );
  const clear = results.flatMap((each) => ("reason" in each ? [] : each));
  blocked.push(...inTheWay(clear, survey.entries));
  const stopped = new Set([...barred.keys(), ...blocked.map(({ path }) => path)]);
  const files = clear.sort(byPath).filter(({ path, partner }) => {
    if (stopped.has(path)) return false;
    if (partner === undefined || !stopped.has(partner)) return true;
    left.push({
      path,
      reason: { why: "half-a-rename", other: partner },
      ...(barred.has(partner) && { expected: true }),
    });
    return false;
  });
  const tailPaths = new Set(tails.map(({ path }) => path));
  return {
    files,
    blocked,
    left: [
      ...left,
      ...inDoubt(
        core,
        offer,
        asked.filter((path) => !tailPaths.has(path)),
      ),
    ].sort(byPath),
    survey,
    tailPaths,
  };
}

/** What git would have in one family, without the lines of the `later` turns. It asks git nothing. */
export function offeredIn(
  { ledgers }: Core,
  survey: Survey,
  family: string[],
  { later, isAsMade }: { later?: ReadonlySet<Turn>; isAsMade?: boolean } = {},
): (Offered | DraftBlocked)[] {
  const { offer, asked, bases, earlierNames } = survey;
  const request: FamilyOffer = {
    offer: { ...offer, later },
    family,
    baseOf: (path) => bases.get(path),
    isAsked: (path) => asked.has(path),
  };
  const results = isAsMade
    ? offersAsMade(ledgers, request)
    : offer.withMine
      ? offersWithMine(ledgers, request, earlierNames)
      : offersIn(ledgers, request);
  return withGitsModes(survey, results);
}

function withGitsModes(
  { conversions }: Survey,
  results: (Offered | DraftBlocked)[],
): (Offered | DraftBlocked)[] {
  return conversions.hasModes
    ? results
    : results.flatMap((each) => ("reason" in each ? each : (withGitsMode(each) ?? [])));
}

/** Nothing if only its mode differed. */
function withGitsMode(file: Offered): Offered | undefined {
  const after = { ...file.after, mode: file.after.mode && (file.before.mode || "644") };
  return sameContent(file.before, after) ? undefined : { ...file, after };
}

/** Git would drop a file that stands where a new one needs a folder, or the reverse, without a word. */
export function inTheWay(files: Offered[], entries: GitEntries): DraftBlocked[] {
  const going = new Set(files.filter(({ after }) => !isFile(after)).map(({ path }) => path));
  const staying = new Set([...entries.keys()].filter((path) => !going.has(path)));
  const below = new Map(
    [...staying].flatMap((path) => ancestorsOf(path).map((folder) => [folder, path] as const)),
  );
  return files.flatMap(({ path, after }) => {
    const other = below.get(path) ?? ancestorsOf(path).find((folder) => staying.has(folder));
    return isFile(after) && other ? { path, reason: { why: "needs-deletion", other }, conflicts: [] } : [];
  });
}

function inDoubt({ ledgers }: Core, { thread, turns }: Offer, paths: string[]): DraftLeft[] {
  const hasDoubt = (path: string): boolean => {
    const ledger = ledgers.of(path);
    return editsOf(ledgers, ledger, thread, turns && new Set(turns)).some(
      (edit) => edit.on && !markOf(edit).kept && hasDoubtfulAuthor(ledgers, thread, edit),
    );
  };
  return (turns ? paths : [])
    .filter(hasDoubt)
    .map((path) => ({ path, reason: { why: "not-kept-in-doubt" } }));
}
