import type { GitCall } from "./calls.ts";
import { type Activity, filesOfStash, newStashes, stashesOf } from "./events.ts";
import type { BlobPair } from "./objects.ts";
import { LISTED_STASHES } from "./traces.ts";

/**
 * Lines that git may have put in the files from a stash or a commit without moving HEAD, as `stash pop` and
 * `merge --squash` do. Git keeps no log of these, so the files' content has the last word.
 */
export interface Delivery {
  /** `stash` and `merge` add their changes to what a file holds. A `copy` replaces the file. */
  kind: "stash" | "merge" | "copy";
  what: string;
  /** The stash or commit. Nothing can come from it before it was made. */
  source: string;
  files: ReadonlyMap<string, BlobPair>;
  /**
   * `sure` needs no proof from the files. `likely` is taken wherever its lines have changed at all, and `possible`
   * only where most of them have arrived.
   */
  odds: "sure" | "likely" | "possible";
  /** It has left the stash list, so the files may hold its only copy. */
  spent?: boolean;
}

/** How many branches are compared with what a script has staged or committed. */
const GUESSED_BRANCHES = 8;

/** What the commands and git's own files point to. */
export async function deliveriesOf(activity: Activity): Promise<Delivery[]> {
  const { last, now, calls = [] } = activity;
  const found = await fromStashes(activity);
  for (const call of calls) found.push(...(await namedBy(activity, call)));
  const { incoming } = now;
  if (incoming && incoming !== last.incoming && !found.some(({ source }) => source === incoming))
    found.push(...(await merging(activity, incoming, "likely")));
  return found;
}

/** A script does not say what it merged or picked, and a commit wipes git's marks of that. Any recent branch may be the source. */
export async function guessedDeliveries(activity: Activity): Promise<Delivery[]> {
  const { last, now, moves, calls } = activity;
  if (calls?.length !== 0) return [];
  const left = moves.flatMap(({ kind, from }) => (kind === "switch" && from) || []);
  const tips = [...new Set([...left, ...Object.values(last.branches ?? {})])].filter(
    (tip) => tip !== now.head,
  );
  const guesses = tips.slice(0, GUESSED_BRANCHES).map((tip) => merging(activity, tip, "possible"));
  return (await Promise.all(guesses)).flat();
}

async function fromStashes(activity: Activity): Promise<Delivery[]> {
  const { objects, last, now, calls = [] } = activity;
  const uses = (...verbs: string[]): boolean => calls.some((call) => isStashCall(call, ...verbs));
  const [pops, drops] = [uses("pop", "branch"), uses("drop", "clear")];
  const [gone, applied] = [goneStashes(activity), appliedStashes(activity)];
  const oddsOf = (stash: string): Delivery["odds"] => {
    if (gone.includes(stash) && (stash === last.autostash || (pops && !drops))) return "sure";
    const isHinted = applied.includes(stash) || (gone.includes(stash) && (pops || !drops));
    // To apply a stash, git writes the index. To drop one, it does not.
    return isHinted && (last.indexStamp !== now.indexStamp || uses("show")) ? "likely" : "possible";
  };
  const deliveries: Delivery[] = [];
  for (const source of new Set([...gone, ...stashesOf(now)])) {
    const [spent, odds, files] = [gone.includes(source), oddsOf(source), await filesOfStash(objects, source)];
    deliveries.push({
      kind: "stash",
      what: spent ? "stash pop" : "stash apply",
      source,
      files: odds === "possible" ? files : await underNewNames(activity, `${source}^1`, files),
      odds,
      spent,
    });
  }
  return deliveries;
}

/** Only the latest stashes are listed, so one that new ones have pushed off the end is not gone. */
function goneStashes(activity: Activity): string[] {
  const { last, now } = activity;
  const missing = stashesOf(last).filter((stash) => !stashesOf(now).includes(stash));
  const pushedOff = Math.max(0, last.stashes.length + newStashes(activity).length - LISTED_STASHES);
  return missing.slice(0, Math.max(0, missing.length - pushedOff));
}

/** The stashes that the commands apply, found by playing the commands on the stash list. */
function appliedStashes(activity: Activity): string[] {
  const { last, calls = [] } = activity;
  const made = newStashes(activity);
  const list: (string | undefined)[] = [...last.stashes];
  const applied: (string | undefined)[] = [];
  for (const call of calls) {
    const at = Number(/^(?:stash@\{?)?(\d+)\}?$/.exec(call.operands.at(-1) ?? "")?.[1] ?? 0);
    const isPiped = isStashCall(call, "show") && calls.some(({ name }) => name === "apply");
    if (isStashCall(call, "push", "save")) list.unshift(made.pop());
    else if (call.has("--autostash")) applied.push(made.pop());
    else if (isPiped || isStashCall(call, "apply", "pop", "branch")) applied.push(list[at]);
    if (isStashCall(call, "pop", "branch", "drop")) list.splice(at, 1);
  }
  return applied.filter((stash) => stash !== undefined);
}

function isStashCall({ name, operands, afterDashes = [] }: GitCall, ...verbs: string[]): boolean {
  return (
    name === "stash" && verbs.includes(operands.length > afterDashes.length ? (operands[0] ?? "") : "push")
  );
}

async function namedBy(activity: Activity, call: GitCall): Promise<Delivery[]> {
  const { last, now, moves } = activity;
  const { name, operands, afterDashes = [] } = call;
  const [first = "", ...rest] = operands;
  if (name === "restore") return copying(activity, call, call.values("-s --source")[0], operands);
  if (last.indexStamp === now.indexStamp) return [];
  if (name === "checkout")
    return operands.length > afterDashes.length ? copying(activity, call, first, rest) : [];
  // When one of these has moved HEAD itself, the reflog tells all.
  if (!call.has("--squash --no-commit -n") && moves.some(({ kind }) => kind === "switch")) return [];
  const found: Delivery[] = [];
  for (const revision of name === "pull" ? ["FETCH_HEAD"] : operands) {
    if (name === "cherry-pick" || name === "revert") found.push(...(await picking(activity, call, revision)));
    else if (name === "merge" || name === "pull")
      found.push(...(await merging(activity, await commitNamed(activity, call, revision), "likely")));
  }
  return found;
}

async function merging(
  activity: Activity,
  source: string | undefined,
  odds: Delivery["odds"],
): Promise<Delivery[]> {
  const { objects } = activity;
  const head = source && headAt(activity, source);
  const base = source && head && (await objects.mergeBase(head, source));
  if (!source || !base || base === source) return [];
  const files = await underNewNames(activity, base, await objects.diff(base, source));
  return [{ kind: "merge", what: "merge", source, files, odds }];
}

/** `revision` is one commit, or a range such as `main..topic`. */
async function picking(activity: Activity, call: GitCall, revision: string): Promise<Delivery[]> {
  const { objects } = activity;
  const [newest, oldest] = revision.split("..").toReversed();
  const source = await commitNamed(activity, call, newest || "HEAD");
  const start = oldest === undefined ? undefined : await commitNamed(activity, call, oldest || "HEAD");
  const parent = source && (start ? await objects.mergeBase(start, source) : `${source}^`);
  if (!source || !parent) return [];
  const [from, to] = call.name === "revert" ? [source, parent] : [parent, source];
  const files = await underNewNames(activity, from, await objects.diff(from, to));
  return [{ kind: "merge", what: call.name, source, files, odds: "likely" }];
}

async function copying(
  activity: Activity,
  call: GitCall,
  revision: string | undefined,
  pathspecs: readonly string[],
): Promise<Delivery[]> {
  const source = revision && pathspecs.length > 0 && (await commitNamed(activity, call, revision));
  if (!source) return [];
  const all = await activity.objects.diff(headAt(activity, source), source);
  const files = new Map([...all].filter(([path]) => pathspecs.some((pathspec) => mayName(pathspec, path))));
  return [{ kind: "copy", what: call.name, source, files, odds: "likely" }];
}

/** The folder in which the command ran is not known, so a pathspec may start at any. Of a pattern, only the plain start counts. */
function mayName(pathspec: string, path: string): boolean {
  const plain = pathspec.replace(/[^/]*[*?[\p{C}][^]*/u, "").replace(/^(:\/|\.\.?(\/|$))+|\/$/g, "");
  return plain === "" || `/${path}/`.includes(`/${plain}/`) || plain.endsWith(`/${path}`);
}

/** What a name stood for when the command used it. HEAD may have moved since, and a branch or stash may be gone. */
async function commitNamed(activity: Activity, call: GitCall, name: string): Promise<string | undefined> {
  const { objects, last, calls = [] } = activity;
  const earlier = calls.slice(0, calls.indexOf(call));
  const hasMoved = earlier.some((each) =>
    /^(commit|switch|checkout|pull|merge|rebase|reset)$/.test(each.name),
  );
  const stash = /^stash(?:@\{?(\d+)\}?)?$/.exec(name);
  if (stash && newStashes(activity).length === 0) return last.stashes[Number(stash[1] ?? 0)];
  const then = hasMoved || !last.head ? name : name.replace(/^(HEAD|@)(?=$|[~^])/, last.head);
  return (await objects.commitOf(then)) ?? new Map(Object.entries(last.branches ?? {})).get(name);
}

/** The commit that was checked out when `source` was delivered: the one before any that recorded the result. */
function headAt({ moves, now }: Activity, source: string): string | undefined {
  const later = moves.slice(moves.findLastIndex(({ to }) => to === source) + 1);
  const commit = later.find(({ kind }) => kind === "commit");
  return commit ? commit.from : now.head;
}

/** Git makes a change in a file that has been renamed since `base` under its new name. */
async function underNewNames(
  { objects, last, moves }: Activity,
  base: string,
  files: ReadonlyMap<string, BlobPair>,
): Promise<ReadonlyMap<string, BlobPair>> {
  const head = moves.findLast(({ kind }) => kind === "switch")?.to ?? last.head;
  const renames = head ? await objects.renames(base, head) : new Map<string, string>();
  return new Map(Array.from(files, ([path, pair]) => [(pair.to && renames.get(path)) || path, pair]));
}
