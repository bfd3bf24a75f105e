import { isFile } from "../../history/content.ts";
import {
  type Evidence,
  evidenceOf,
  risksOf,
  type Surroundings,
  surroundingsOf,
} from "../../insight/flags/flags.ts";
import { byFlags } from "../../insight/flags/order.ts";
import type { FileDiff, Flag } from "../views.ts";
import type { Shown } from "./change.ts";
import { isGenerated } from "./generated.ts";

/** A file whose risks are yet to be judged, since that takes the other files of its change. */
export interface Unjudged<File = FileDiff> {
  file: File;
  evidence: Evidence;
}

export type Around = () => Surroundings;

export function evidenceIn(shown: Shown): Evidence {
  const { path, before, after, splices } = shown;
  const deleted = isFile(before) && !isFile(after);
  return evidenceOf({
    path,
    before: before.lines,
    after: after.lines,
    splices,
    deleted,
    generated: isGenerated(shown),
  });
}

/** It gathers the evidence once, and only if a file's risks turn on it. */
export function around(all: () => Evidence[], earlier?: () => Evidence[]): Around {
  let known: Surroundings | undefined;
  return () => (known ??= surroundingsOf(all(), earlier?.()));
}

export function flagsOf({ file, evidence }: Unjudged<{ flags: Flag[] }>, others: Around): Flag[] {
  return [...file.flags, ...risksOf(evidence, others).file];
}

/** The files with their flags and their hunks', the flagged ones first. */
export function flagged(files: Unjudged[], others: Around): FileDiff[] {
  return files
    .map(({ file, evidence }) => {
      const risks = risksOf(evidence, others);
      if (risks.file.length === 0) return file;
      const hunks = file.hunks.map((hunk) => ({ ...hunk, flags: risks.hunks.get(hunk.id) ?? [] }));
      return { ...file, flags: [...file.flags, ...risks.file], hunks };
    })
    .sort(byFlags);
}
