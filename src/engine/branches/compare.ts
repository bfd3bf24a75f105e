import { Fault } from "../../fault.ts";
import { commitsBeyond, partingOf, revision } from "../../git/branches.ts";
import { blobsOf, type TreeChange, treeChanges } from "../../git/trees.ts";
import { ancestorsOf } from "../../history/path.ts";
import type { Evidence } from "../../insight/flags/flags.ts";
import { figure } from "../../text.ts";
import { sensitiveFlags } from "../approvals/sensitive.ts";
import type { Core } from "../core.ts";
import { userPath } from "../locate.ts";
import type { Requests } from "../requests.ts";
import { total } from "../review/change.ts";
import { around, evidenceIn, flagged, type Unjudged } from "../review/flags.ts";
import { picturesOf } from "../review/images.ts";
import { patchOf } from "../review/patch.ts";
import type { Comparison, Images, Patch } from "../views.ts";
import { type CommittedFile, committedDiff, committedFiles } from "./committed.ts";
import { baseOf, placeOf } from "./repository.ts";

/** Two commits, and the files that differ. */
export interface Span extends Pick<Comparison, "base" | "head" | "from" | "commits"> {
  changes: TreeChange[];
}

type Ends = Pick<Requests["compare"], "head" | "base" | "direct">;

const MAX_FILES = 20_000;
const MAX_PATCH_BYTES = 100 * 2 ** 20;

/** Commits never change, and the page asks for one comparison's files a few at a time. */
const latest = new WeakMap<Core, { key: string; span: Span }[]>();
const REMEMBERED = 3;

/** By a span's changes, then by path: one file's flags turn on the others. */
const evidence = new WeakMap<TreeChange[], Map<string, Evidence>>();

export async function compare(core: Core, request: Requests["compare"]): Promise<Comparison> {
  const { changes, ...about } = await spanOf(core, request);
  const known = evidence.get(changes) ?? new Map<string, Evidence>();
  evidence.set(changes, known);
  const unjudged: Unjudged[] = [];
  for await (const committed of committedFiles(core, within(core, changes, request.paths), request)) {
    const { shown } = committed;
    const file = committedDiff(committed, request.context);
    const own = known.get(shown.path) ?? evidenceIn(shown);
    if (!request.reveal) known.set(shown.path, own);
    unjudged.push({ file: { ...file, flags: sensitiveFlags(core, shown, file.hunks) }, evidence: own });
  }
  const needsOthers = unjudged.some(({ evidence: { signs, deleted } }) => deleted || signs.length > 0);
  for await (const { shown } of committedFiles(
    core,
    needsOthers ? changes.filter(({ path }) => !known.has(path)) : [],
    {},
  ))
    known.set(shown.path, evidenceIn(shown));
  const files = flagged(
    unjudged,
    around(() => [...known.values()]),
  );
  return { ...about, seq: core.history.seq, ...total(files), files, folders: [], parked: [], others: [] };
}

export async function comparePatch(core: Core, request: Requests["comparePatch"]): Promise<Patch> {
  const changes = within(core, (await spanOf(core, request)).changes, request.paths);
  const large = changes.find((change) => blobsOf(change).some(({ size }) => size > MAX_PATCH_BYTES));
  if (large)
    throw new Fault("usage", `${large.path} is over the 100 MB limit of a patch.`, "Name the other paths.");
  const parts: Buffer[] = [];
  for await (const { shown, read } of committedFiles(core, changes, { ...request, largest: Infinity }))
    parts.push(patchOf(shown, [], read));
  return { base64: Buffer.concat(parts).toString("base64"), parked: [], others: [] };
}

export async function compareImages(core: Core, request: Requests["compareImages"]): Promise<Images> {
  const file = await fileIn(core, await spanOf(core, request), userPath(core.root, request.path));
  return file ? picturesOf(file.shown, file.read) : {};
}

/** One file by its new name, or else by its old one. */
export async function fileIn(
  core: Core,
  { changes }: Span,
  path: string,
): Promise<CommittedFile | undefined> {
  const change = changes.find((each) => each.path === path) ?? changes.find((each) => each.oldPath === path);
  for await (const file of committedFiles(core, change ? [change] : [], {})) return file;
  return undefined;
}

export async function spanOf(core: Core, ends: Ends): Promise<Span> {
  const place = placeOf(core);
  const head = await revision(place, ends.head);
  const baseName = ends.base ?? (await baseOf(core, head.name));
  if (baseName === undefined)
    throw new Fault(
      "no-base",
      `It is not clear which branch ${head.name} is based on.`,
      "Name it with --base.",
    );
  const base = await revision(place, baseName);
  const key = [base.commit, head.commit, ends.direct].join();
  const known = latest.get(core)?.find((each) => each.key === key);
  if (known) return { ...known.span, base, head };

  const from = ends.direct ? base.commit : await partingOf(place, base, head);
  const [changes, commits] = await Promise.all([
    treeChanges(place, from, head.commit),
    commitsBeyond(place, head.commit, [base.commit]),
  ]);
  if (changes.length > MAX_FILES)
    throw new Fault(
      "usage",
      `${head.name} changes ${figure(changes.length)} files, over the limit of 20,000 for one review.`,
      `Check that ${base.name} is the right base.`,
    );
  const span = { base, head, from, commits, changes };
  latest.set(core, [{ key, span }, ...(latest.get(core) ?? [])].slice(0, REMEMBERED));
  return span;
}

export function within({ root }: Core, changes: TreeChange[], given: string[] | undefined): TreeChange[] {
  if (!given) return changes;
  const paths = new Set(given.map((path) => userPath(root, path)));
  const isAsked = (path: string): boolean => ["", path, ...ancestorsOf(path)].some((each) => paths.has(each));
  return changes.filter(({ path, oldPath = path }) => isAsked(path) || isAsked(oldPath));
}
