import { decodeName, encodeName } from "../../disk/names.ts";
import { isPrivateKey } from "../../disk/secrets.ts";
import type { FileContent } from "../../git/commit.ts";
import {
  blobIds,
  checkedOut,
  type Conversion,
  type Conversions,
  conversionsOf,
} from "../../git/conversion.ts";
import { type GitEntries, type GitEntry, MODES } from "../../git/entries.ts";
import { repositoryAt } from "../../git/head.ts";
import { likeDisk, Objects } from "../../git/objects.ts";
import type { GitPlace } from "../../git/run.ts";
import { missingContent } from "../../git/trees.ts";
import type { Base } from "../../history/commit.ts";
import { bytesOf, contentOf, kindOf, NOTHING, targetOf } from "../../history/content.ts";
import { firstHeldAt, seqOf } from "../../history/history.ts";
import type { ModeInGit } from "../../history/kept-tail.ts";
import { markOf } from "../../history/mark.ts";
import { asOf, type Content, type Edit, render, type State } from "../../ledger/ledger.ts";
import { withLf } from "../../ledger/missing.ts";
import type { Line } from "../../ledger/text.ts";
import type { Core } from "../core/core.ts";

/** How far back a filtered file's history is searched for the version that git has. */
const MOMENTS = 12;

const asItIs = (line: Line): Line => line;

/** What git has at each path, as it would be on the disk. */
export async function basesOf(
  core: Core,
  place: GitPlace,
  paths: string[],
  entries: GitEntries,
  known?: Conversions,
): Promise<Map<string, Base>> {
  const tracked = paths.filter((path) => entries.has(path));
  const [{ byPath: conversions }, blobs] = await Promise.all([
    known ?? conversionsOf(place, tracked),
    new Objects(place.env, repositoryAt(place)).read(tracked.map((path) => entries.get(path)?.id)),
  ]);
  const bases = new Map<string, Base>();
  for (const path of paths) {
    const [entry, conversion] = [entries.get(path), conversions.get(path)];
    if (!entry || !conversion) {
      bases.set(path, { content: NOTHING, key: asItIs });
      continue;
    }
    const blob = blobs.get(entry.id);
    if (!blob) throw missingContent();
    bases.set(path, await baseOf(core, place, path, { ...entry, blob }, conversion));
  }
  return bases;
}

/** Tells whether a version is what git has at a path, without asking git for that. */
export function modeInGit(
  { store }: Core,
  objects: Objects,
  entry?: GitEntry,
  conversion?: Conversion,
): ModeInGit {
  return (version) => {
    if (!entry || version.kind !== "file") return !entry && version.kind === "absent" ? "" : undefined;
    const mode = entry.mode === MODES.executable ? "755" : entry.mode === MODES.file ? "644" : undefined;
    if (!mode || !conversion || conversion.filtered) return undefined;
    const bytes = store.blobs.read(version);
    const isSame =
      conversion.lineEnds === "kept" ? objects.idOf(bytes) === entry.id : objects.isBlob(bytes, entry.id);
    return isSame ? mode : undefined;
  };
}

/** The other way: what git is to be given for a content. Nothing stands for a deletion. */
export function fileContent(core: Core, content: Content, known?: Buffer): FileContent | undefined {
  const link = kindOf(content) === "link" ? targetOf(content) : undefined;
  if (link?.kind === "link") return { mode: MODES.link, bytes: encodeName(link.target) };
  const bytes = known ?? bytesOf(content, core.ledgers.sources.readBlob);
  return bytes && { mode: content.mode === "755" ? MODES.executable : MODES.file, bytes };
}

async function baseOf(
  core: Core,
  place: GitPlace,
  path: string,
  { id, mode, blob }: GitEntry & { blob: Buffer },
  { lineEnds, filtered }: Conversion,
): Promise<Base> {
  if (mode === MODES.link)
    return { content: contentOf({ kind: "link", target: decodeName(blob) }, () => blob), key: asItIs };
  const converts = lineEnds === "always" || (lineEnds === "auto" && !blob.includes("\r\n"));
  const ledger = core.ledgers.of(path);
  const sealed =
    ledger.forms.some(({ text }) => text.startsWith("sealed:")) &&
    (core.coverage.isSecret(path) || isPrivateKey(blob));
  // A sealed file has no lines by which to tell its line ends.
  const seen = filtered || (sealed && converts) ? await seenAs(core, place, path, id) : undefined;
  const firstLine = (): Buffer => Buffer.from(render(ledger).lines[0] ?? "", "latin1");
  const bytes =
    seen ?? (filtered ? await checkedOut(place, path, id) : converts ? likeDisk(blob, firstLine()) : blob);
  const name = core.store.blobs.nameOf(bytes, sealed);
  const version = {
    kind: "file",
    ...name,
    size: bytes.length,
    mode: mode === MODES.executable ? 0o755 : 0o644,
  } as const;
  return {
    content: contentOf(version, () => bytes),
    key: converts ? withLf : asItIs,
    heldAt: firstHeldAt(core.history, path, name.blob),
  };
}

/**
 * The version that git's filters turn into blob `id`. A clean filter may lose what no smudge filter brings back, so
 * it is sought among those that were on the disk, and those that the kept edits came to.
 */
async function seenAs(core: Core, place: GitPlace, path: string, id: string): Promise<Buffer | undefined> {
  const ledger = core.ledgers.of(path);
  const moments = [...(core.history.paths.get(path) ?? []).map(seqOf).slice(-MOMENTS).reverse(), 0];
  const isKept = (edit: Edit): boolean => markOf(edit).kept;
  const states = moments.flatMap((moment): State[] => [
    asOf(moment),
    (edit) => asOf(moment)(edit) && isKept(edit),
  ]);
  const tried = new Set<string>();
  for (const state of states) {
    const bytes = bytesOf(render(ledger, state), core.ledgers.sources.readBlob);
    const name = bytes && core.store.blobs.nameOf(bytes, false).blob;
    if (!bytes || !name || tried.has(name)) continue;
    tried.add(name);
    if ((await blobIds(place, [bytes], { path }))[0] === id) return bytes;
  }
  return undefined;
}
