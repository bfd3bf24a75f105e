import { unaddable } from "../../git/addable.ts";
import { type Conversions, conversionsOf } from "../../git/conversion.ts";
import { committedEntries, type GitEntries, MODES, stagedEntries } from "../../git/entries.ts";
import { type Head, repositoryAt } from "../../git/head.ts";
import { Objects } from "../../git/objects.ts";
import type { GitPlace } from "../../git/run.ts";
import {
  type Base,
  type Offer,
  type Offered,
  offeredEdits,
  offeredUnderAllNames,
} from "../../history/commit.ts";
import { isFile } from "../../history/content.ts";
import type { DraftLeft } from "../../history/draft.ts";
import { changeOf } from "../../history/history.ts";
import { offerKeptTail } from "../../history/kept-tail.ts";
import { familyIn } from "../../history/scope.ts";
import { render } from "../../ledger/ledger.ts";
import type { Core } from "../core/core.ts";
import { basesOf, modeInGit } from "./bases.ts";
import { earlierNamesOf } from "./earlier-names.ts";
import { Settled } from "./settled.ts";

/** Where the lines go. */
export interface Destination {
  verb: "stage" | "commit";
  place: GitPlace;
  head: Head;
}

/** All that git is asked about an offer. */
export interface Survey {
  offer: Offer;
  asked: Set<string>;
  /** Those whose ledgers must tell what git gets. */
  families: string[][];
  /** What the destination has at the families' paths now. */
  entries: GitEntries;
  /** The same as contents, for the paths that git may be given. */
  bases: Map<string, Base>;
  earlierNames: Map<string, string>;
  conversions: Conversions;
}

export interface SurveyOptions {
  /** Every family is to be in the survey, as a series needs. */
  isThorough?: boolean;
  /** What the destination has at the families' paths, if git has been asked already. */
  entries?: GitEntries;
}

interface Surveyed {
  survey: Survey;
  /** The files that need no ledger. */
  tails: Offered[];
  settled: Settled;
  /** The paths that git may not be given, and what to say of them. */
  barred: Map<string, string>;
  left: DraftLeft[];
}

export async function surveyed(
  core: Core,
  { verb, place, head }: Destination,
  offer: Offer,
  asked: string[],
  options: SurveyOptions,
): Promise<Surveyed> {
  const { ledgers } = core;
  const entriesAt = (paths: string[]): Promise<GitEntries> =>
    verb === "stage" ? stagedEntries(place, paths) : committedEntries(place, head.commit, paths);
  const hasEdits = (family: string[]): boolean =>
    family.some((path) => offeredEdits(ledgers, ledgers.of(path), offer).length > 0);
  const recorded = familiesOf(core, offer, asked);
  const renamed = offer.withMine ? recorded.filter(hasEdits).flat() : [];
  const earlierNames = await earlierNamesOf(core, place, renamed, entriesAt);
  const all = recorded.map((family) => [
    ...family,
    ...family.flatMap((path) => earlierNames.get(path) ?? []),
  ]);
  const entries = options.entries ?? (await entriesAt(pathsIn(all)));
  const settled = new Settled(core, offer, entries);
  const open = all.filter((family) => !settled.has(family));
  const paths = pathsIn(open);
  const committed = verb === "stage" ? await committedEntries(place, head.commit, paths) : entries;
  const [refused, conversions] = await Promise.all([
    unaddable(place, paths, committed, (path) => isSealed(core, path)),
    conversionsOf(place, paths),
  ]);

  const objects = new Objects(place.env, repositoryAt(place));
  const tails: Offered[] = [];
  const families = open.filter((family) => {
    const [path = "", ...others] = family;
    ledgers.giveWay();
    const [entry, conversion] = [entries.get(path), conversions.byPath.get(path)];
    const mayBeTail =
      !options.isThorough && !offer.withMine && others.length === 0 && !refused.has(path) && !entry?.unmerged;
    const tail =
      mayBeTail && offerKeptTail(ledgers, offer, path, modeInGit(core, objects, entry, conversion));
    if (tail) tails.push(tail);
    if (tail || hasEdits(family)) return !tail;
    settled.add(family);
    return false;
  });

  const rest = pathsIn(families);
  const { barred, left } = barredAmong(core, offer, rest, { asked: new Set(asked), entries, refused });
  const bases = await basesOf(
    core,
    place,
    rest.filter((path) => !barred.has(path)),
    entries,
    conversions,
  );
  const survey = { offer, asked: new Set(asked), families, entries, bases, earlierNames, conversions };
  return { survey, tails, settled, barred, left };
}

function barredAmong(
  { ledgers }: Core,
  offer: Offer,
  paths: string[],
  { asked, entries, refused }: { asked: Set<string>; entries: GitEntries; refused: Map<string, string> },
): Pick<Surveyed, "barred" | "left"> {
  const offered = offeredUnderAllNames(
    ledgers,
    offer,
    refused.size > 0 ? paths.filter((path) => asked.has(path)) : [],
  );
  const [barred, left] = [new Map<string, string>(), [] as DraftLeft[]];
  for (const path of paths) {
    const [message, { unmerged, mode } = {}] = [refused.get(path), entries.get(path)];
    if (message !== undefined) {
      barred.set(path, message);
      if (offered.has(path) && isFile(render(ledgers.of(path))))
        left.push({ path, reason: { why: "refused", message }, expected: true });
    } else if (unmerged || mode === MODES.submodule) {
      const why = unmerged ? "unmerged" : "submodule";
      barred.set(path, why);
      left.push({ path, reason: { why } });
    }
  }
  return { barred, left };
}

export function pathsIn(families: string[][]): string[] {
  return [...new Set(families.flat())].sort();
}

/** The families of the asked paths. No path is in two. It reads no ledger. */
export function familiesOf({ ledgers }: Core, offer: Offer, asked: string[]): string[][] {
  const taken = new Set<string>();
  // The person may have renamed a file before the thread began.
  const kinOf = (path: string): string[] =>
    offer.withMine ? ledgers.families.of(path) : familyIn(ledgers, path, { thread: offer.thread });
  return asked.flatMap((path) => {
    const family = taken.has(path) ? [] : kinOf(path).filter((each) => !taken.has(each));
    for (const each of family) taken.add(each);
    return family.length > 0 ? [family] : [];
  });
}

/** A file that has ever been sealed counts, since an offer may be of any of its versions. */
function isSealed({ coverage, history }: Core, path: string): boolean {
  const changes = (history.paths.get(path) ?? []).flatMap((event) => changeOf(event) ?? []);
  const versions = changes.flatMap(({ before, after }) => [before, after]);
  return coverage.isSecret(path) || versions.some((version) => version.kind === "file" && version.sealed);
}
