import { alignedSize, MAX_ALIGNED } from "../../ledger/following/signs.ts";
import { differsInMode, editsIn, isInDoubt, type TracedFile } from "../../ledger/following/traces.ts";
import { bornAt, type Content, type Edit, firstBornAt, lastFlip, sameContent } from "../../ledger/ledger.ts";
import { lackedBy, sameForm } from "../../ledger/missing.ts";
import { graft } from "../../ledger/tidying/graft.ts";
import {
  type Base,
  gitMode,
  isPlainlyInGit,
  newerThanGit,
  type Offer,
  offerAt,
  type Offered,
  offeredEdits,
  offeredUnderAllNames,
  turnsOfEdits,
} from "../commit.ts";
import { isFile, kindOf, NOTHING } from "../content.ts";
import type { DraftBlocked } from "../draft.ts";
import type { Ledgers } from "../ledgers.ts";
import { markOf, pathOf } from "../mark.ts";
import { follow } from "./follow.ts";
import { isPartlyTakenBack } from "./taken-back.ts";
import { followTidied } from "./tidied.ts";

// Git gets a tidied edit as it stands today. The tidying of the lines around it is somebody else's change and stays out, so
// the edit goes to the place, and gets the names, that git's version has. Where that cannot be done, it goes as it was made.

/** An offer, in the paths of one family. */
export interface FamilyOffer {
  offer: Offer;
  family: string[];
  /** Nothing for a path that git may not be given. */
  baseOf: (path: string) => Base | undefined;
  isAsked: (path: string) => boolean;
}

/** Where the offered edits that git lacks stand today. */
interface TracedOffer {
  /** All the offered edits, and those of them that git lacks. */
  own: Edit[];
  lacking: Edit[];
  /** All the family's files, and those of the asked ones in which the edits show. */
  all: TracedFile[];
  files: TracedFile[];
  isAnyDeleted: boolean;
  inGit: (path: string) => Content;
  /** The name under which git has a file. It may have been renamed since. */
  nameInGit: (file: TracedFile) => string;
}

/** What git would have in a family's paths. Law: an offered edit that git lacks is in the result, or its path is blocked. */
export function offersIn(ledgers: Ledgers, asked: FamilyOffer): (Offered | DraftBlocked)[] {
  if (isPlainlyInGit(ledgers, asked.offer, asked.family, asked.baseOf)) return [];

  const tidied = traceOffer(ledgers, asked, { isAlways: false });
  const grafted = tidied && graftOffer(ledgers, asked, tidied, { isLastResort: false });
  if (grafted) return grafted;

  const asMade = offersAsMade(ledgers, asked);
  // The lines that git lacks, and on which the edits rest, may be a mere tidying of its own.
  const isBlocked = asMade.some((each) => "reason" in each && each.conflicts.length > 0);
  const traced =
    isBlocked && !isTooLarge(asked) && (tidied ?? traceOffer(ledgers, asked, { isAlways: true }));
  const lastResort = traced && graftOffer(ledgers, asked, traced, { isLastResort: true });
  if (lastResort) return lastResort;
  return tidied ? withStranded(ledgers, asked, tidied, asMade) : asMade;
}

function isTooLarge({ family, baseOf }: FamilyOffer): boolean {
  return alignedSize(family.flatMap((path) => baseOf(path)?.content.lines ?? [])) > MAX_ALIGNED;
}

/** The same, with each edit as it was made and in the path that it was made in. */
export function offersAsMade(
  ledgers: Ledgers,
  { offer, family, baseOf, isAsked }: FamilyOffer,
): (Offered | DraftBlocked)[] {
  const offered = offeredUnderAllNames(ledgers, offer, family.filter(isAsked));
  return family.flatMap((path) => (offered.has(path) && offerAt(ledgers, offer, path, baseOf)) || []);
}

/** Nothing if the edits need no following, unless `isAlways`. */
function traceOffer(
  ledgers: Ledgers,
  { offer, family, baseOf, isAsked }: FamilyOffer,
  { isAlways }: { isAlways: boolean },
): TracedOffer | undefined {
  const inGit = (path: string): Content => baseOf(path)?.content ?? NOTHING;
  const own = family.flatMap((path) => offeredEdits(ledgers, ledgers.of(path), offer));
  const following = { edits: own, family, isThorough: true };
  const tidied = followTidied(ledgers, following);
  if (!tidied && !isAlways) return undefined;
  // If an edit's lines have moved from a.js to b.js and git has that move, git's a.js cannot tell whether git has the edit.
  // So it is followed in any case.
  const movedOut = new Set(
    [...(tidied?.files.values() ?? [])]
      .filter(({ path }) => isFile(inGit(path)))
      .flatMap((file) => [...editsIn(file)].filter((edit) => pathOf(edit) !== file.path)),
  );
  // An edit made a.js, someone renamed that to b.js, and git has it under either name. Only the later edits can be lacking.
  const creations = new Set(
    [...(tidied?.files.values() ?? [])].flatMap(({ path, without, wholes }) =>
      [...wholes].filter(
        (edit) => !isFile(without) && pathOf(edit) !== path && [path, pathOf(edit)].map(inGit).some(isFile),
      ),
    ),
  );
  const isNewer = newerThanGit(ledgers, offer);
  const lacking = family.flatMap((path) => {
    const [here, base] = [own.filter((edit) => pathOf(edit) === path && !creations.has(edit)), baseOf(path)];
    if (!base || here.length === 0 || !isFile(base.content)) return here;
    const lacks = lackedBy(ledgers.of(path), { ...base, isNewer });
    return here.filter((edit) => !edit.on || edit.kind === "mode" || movedOut.has(edit) || lacks(edit));
  });
  const followed =
    followTidied(ledgers, { ...following, edits: lacking }) ??
    follow(ledgers, { ...following, edits: lacking, isAlways: true });
  if (!followed) return undefined;
  const all = [...followed.files.values()];
  const files = all.filter(
    (file) => [file.path, ...Array.from(editsIn(file), pathOf)].some(isAsked) && editsIn(file).size > 0,
  );
  const renames = ledgers.families.renamesAmong(inGit, new Map(all.map(({ path, now }) => [path, now])), 0);
  const oldNames = new Map(Array.from(renames, ([from, to]) => [to, from]));
  const nameInGit = ({ path }: TracedFile): string => oldNames.get(path) ?? path;
  return { own, lacking, all, files, isAnyDeleted: followed.deleted.length > 0, inGit, nameInGit };
}

/** Makes the traced edits in git's files. Nothing if that leaves any doubt. */
function graftOffer(
  ledgers: Ledgers,
  { offer, family, baseOf }: FamilyOffer,
  traced: TracedOffer,
  { isLastResort }: { isLastResort: boolean },
): Offered[] | undefined {
  const { own, all, files, inGit, nameInGit } = traced;
  // A file that the edits renamed, and someone then renamed again, goes under the name that it has today.
  const isDoubtful = (file: TracedFile): boolean =>
    isInDoubt(file.overlap === "renamed" ? { ...file, overlap: undefined } : file);
  if (family.some((path) => !baseOf(path)) || traced.isAnyDeleted || files.some(isDoubtful)) return undefined;
  if (hasLaterTurn(ledgers, family, traced) && isPartlyTakenBack(traced.lacking, all)) return undefined;

  const oldNames = new Set(all.flatMap((file) => (nameInGit(file) === file.path ? [] : nameInGit(file))));
  const sides = all.filter((file) => !oldNames.has(file.path) && !isWhole(file));
  const grafted = graft(
    sides.map((file) => ({
      path: file.path,
      base: file.without.lines,
      changed: file.now.lines,
      changes: files.includes(file) ? file.traces : [],
      target: { path: nameInGit(file), lines: inGit(nameInGit(file)).lines },
    })),
  );
  const lacksPlace = [...grafted.lines.keys()].some((path) => kindOf(inGit(path)) !== "text");
  const isMissed =
    isLastResort &&
    files.some((file) => isWhole(file) || file.traces.some((trace) => !grafted.made.has(trace)));
  if (grafted.unmet.size > 0 || lacksPlace || isMissed) return undefined;

  const results = new Map(Array.from(grafted.lines, ([path, lines]) => [path, { ...inGit(path), lines }]));
  const partners = new Map<string, string>();
  for (const file of files) {
    const { path, now } = file;
    const name = nameInGit(file);
    if (!isFile(inGit(name)) && isFile(file.without) && isFile(now)) {
      // Lines that were moved here out of git's files have been grafted there.
      if ([...editsIn(file)].every((edit) => isFile(inGit(pathOf(edit))))) continue;
      // Whether a file that git lacks may go in is not the edits' to say, unless they made it.
      return undefined;
    }
    const isMade = !isFile(file.without);
    const lines =
      isWhole(file) && !(isMade && isFile(inGit(name))) ? now : (results.get(name) ?? inGit(name));
    const mode =
      lines.mode && (differsInMode(file) || !isFile(inGit(name)) ? gitMode(now.mode) : inGit(name).mode);
    if (lacksOurRename(ledgers, file, name)) {
      results.set(name, NOTHING).set(path, { ...lines, mode });
      partners.set(name, path).set(path, name);
    } else results.set(name, isFile(lines) ? { ...lines, mode } : NOTHING);
  }
  const taken = files.flatMap((file) => [...editsIn(file)]);
  return [...results].flatMap(([path, after]) => {
    const before = inGit(path);
    return sameContent(before, after)
      ? []
      : {
          path,
          before,
          after,
          partner: partners.get(path),
          remarks: [],
          ...unkeptAndTurns(ledgers, offer, own, taken),
        };
  });
}

/** What a person has taken back stays out of a commit. What a later turn has taken back goes in, unless that turn does too. */
function hasLaterTurn(ledgers: Ledgers, family: string[], { own, lacking }: TracedOffer): boolean {
  const [since, offered] = [firstBornAt(lacking), new Set(own)];
  const isLater = (edit: Edit): boolean =>
    edit.on && bornAt(edit) > since && !offered.has(edit) && ledgers.authorOf(edit).kind === "agent";
  return family.some((path) => [...ledgers.of(path).edits.values()].some(isLater));
}

/** Whether git has a file under a name from before the edits renamed it. A later rename by someone else is theirs to commit. */
function lacksOurRename({ families }: Ledgers, file: TracedFile, name: string): boolean {
  if (file.formerPath === undefined || name === file.path) return false;
  const left = families.movesOf(name).findLast(({ from, isRename }) => isRename && from === name)?.seq ?? 0;
  // By when it was last switched on, since a redo makes the rename again.
  return [...file.wholes].some(({ flips, on }) => (flips.at(on ? -1 : -2) ?? 0) >= left);
}

/**
 * A ledger cannot give git an edit that it has switched off because its lines were cut and pasted, nor one whose file git
 * lacks and which has left by a rename. If following could not either, the file in which they now stand is blocked.
 */
function withStranded(
  ledgers: Ledgers,
  { baseOf }: FamilyOffer,
  traced: TracedOffer,
  asMade: (Offered | DraftBlocked)[],
): (Offered | DraftBlocked)[] {
  const { files, inGit, nameInGit } = traced;
  const answered = new Set(asMade.map(({ path }) => path));
  const isStranded = (file: TracedFile, edit: Edit): boolean => {
    const isInGit = isFile(inGit(nameInGit(file)));
    if (edit.on) return !isInGit && ![file.path, pathOf(edit)].some(isAnswerable);
    if (edit.kind === "whole") return !isInGit || lacksOurRename(ledgers, file, nameInGit(file));
    return lacksPaste(ledgers, edit, file.path, baseOf(file.path));
  };
  const isAnswerable = (path: string): boolean => answered.has(path) || isFile(inGit(path)) || !baseOf(path);
  const stranded = files.filter(
    (file) => isFile(file.now) && [...editsIn(file)].some((edit) => isStranded(file, edit)),
  );
  const newNames = new Map(stranded.map(({ path, formerPath }) => [formerPath, path]));
  return [
    ...asMade.map((each) => (newNames.has(each.path) ? { ...each, partner: newNames.get(each.path) } : each)),
    ...stranded.flatMap((file): DraftBlocked[] => {
      const isUntracked = isFile(file.without) && !isFile(inGit(nameInGit(file)));
      const why = isUntracked && !isInDoubt(file) ? "file-not-in-git" : "moved-and-changed";
      return baseOf(file.path) ? [{ path: file.path, reason: { why }, conflicts: [] }] : [];
    }),
  ];
}

/** Whether git lacks what was pasted into a path when an edit's lines were cut. */
function lacksPaste(ledgers: Ledgers, cut: Edit, path: string, base: Base | undefined): boolean {
  const ledger = ledgers.of(path);
  const pastes = [...ledger.edits.values()].filter(
    (edit) =>
      edit.on &&
      edit.added.length > 0 &&
      bornAt(edit) > bornAt(cut) &&
      ledgers.families.areWithinReach(bornAt(edit), lastFlip(cut)),
  );
  return base !== undefined && pastes.length > 0 && pastes.every(lackedBy(ledger, base));
}

/** It comes, goes or is replaced as a whole, so it has no lines to place. */
function isWhole({ now, without }: TracedFile): boolean {
  return !sameForm(now, without);
}

function unkeptAndTurns(
  ledgers: Ledgers,
  offer: Offer,
  own: Edit[],
  taken: Edit[],
): Pick<Offered, "unkept" | "turns"> {
  const paths = new Set(taken.map(pathOf));
  return {
    unkept: own.filter((edit) => !markOf(edit).kept && paths.has(pathOf(edit))),
    turns: turnsOfEdits(ledgers, offer, taken),
  };
}
