// Shares out a request that is about some of a thread's work among the workspaces that hold that work.

import { basename, dirname, join, resolve } from "node:path";
import { MAX_PATH, pathIn, resolved } from "../../../disk/paths.ts";
import { splitHunkId } from "../../../engine/views/parts.ts";
import type { Part } from "../links.ts";
import type { Reach, Span } from "../span.ts";
import { hasWorkAfter } from "./probes.ts";

/** What a request may say of the work that it is about. */
export interface Selecting {
  thread?: string | string[];
  turn?: number | number[];
  paths?: string[];
  hunks?: string[];
  ranges?: { path: string }[];
  lines?: { path: string };
  unsure?: boolean | string[];
  since?: number;
  kept?: boolean;
  openedAt?: number;
}

/** One workspace's share of a request. */
export interface Share<Request> {
  root: string;
  request: Request;
}

export interface Sharing<Request> {
  /** That of the workspace that was asked is missing if the request is only about others. */
  shares: Share<Request>[];
  /** What cannot be reached, in words. */
  notes: string[];
}

export function namesFiles({ paths, hunks, ranges }: Selecting): boolean {
  return (paths ?? hunks ?? ranges) !== undefined;
}

export async function shareOut<Request extends Selecting>(
  reach: Reach,
  spans: Span[],
  request: Request,
): Promise<Sharing<Request>> {
  const wanted = request.turn === undefined ? undefined : [request.turn].flat();
  const turnsIn = ({ turns }: Part): number[] | undefined => wanted?.filter((turn) => turns.includes(turn));
  const isWanted = (part: Part): boolean => turnsIn(part)?.length !== 0;
  const ownerOf = ownerAmong(reach.root, spans);
  const notes = namesFiles(request) ? [] : spans.flatMap(({ gone }) => gone.filter(isWanted).map(goneWords));

  // A guest lacks the turns that came after its last part.
  const [span] = spans;
  const isGuest = span !== undefined && spans.length === 1 && span.home !== span.own;
  const own =
    isGuest && wanted?.every((turn) => span.home?.turns.includes(turn)) ? turnsIn(span.own) : request.turn;
  const shares =
    Array.isArray(own) && own.length === 0 ? [] : [{ root: reach.root, request: { ...request, turn: own } }];

  const threads = new Map<string, string[]>();
  for (const part of spans.flatMap(({ others }) => others).filter(isWanted)) {
    if (!wanted && (await holdsOtherWork(reach, part))) {
      notes.push(
        `Its turns in ${part.root} are left out, since its parent went on there. Name them with --turn.`,
      );
      continue;
    }
    const known = threads.get(part.root);
    threads.set(part.root, [...(known ?? []), part.thread]);
    if (!known) shares.push({ root: part.root, request: { ...forOthers(request), turn: turnsIn(part) } });
  }
  return {
    notes,
    shares: shares.flatMap(({ root, request: each }) => {
      const narrowed = within(
        reach.root,
        { ...each, thread: threads.get(root) ?? each.thread },
        (path) => ownerOf(path) === root,
      );
      return narrowed ? { root, request: narrowed } : [];
    }),
  };
}

/** Gives the root of the nearest workspace that holds a path. One that none holds is the asker's to refuse. */
export function ownerAmong(asker: string, spans: Span[]): (path: string) => string {
  const roots = [asker, ...spans.flatMap(({ others }) => others.map(({ root }) => root))];
  const nearestFirst = roots.sort((a, b) => b.length - a.length);
  const holding = (path: string): string | undefined =>
    nearestFirst.find((root) => pathIn(root, path) !== undefined);
  return (given) => {
    if (given.length > MAX_PATH || given.includes("\0")) return asker;
    const path = resolve(asker, given);
    // A path may name a link, so only its folder is followed.
    return holding(join(resolved(dirname(path)), basename(path))) ?? holding(resolved(path)) ?? asker;
  };
}

export function goneWords({ root }: Part): string {
  return `${root}, where it worked too, is gone.`;
}

/** The request with only the paths and hunks that pass a test. Nothing if it names some, and none of them does. */
export function within<Request extends Selecting>(
  asker: string,
  request: Request,
  isOwn: (path: string) => boolean,
): Request | undefined {
  // An empty path stays so, to be refused.
  const absolute = (path: string): string => path && resolve(asker, path);
  const own = <Item extends { path: string }>(items: Item[] = []): Item[] =>
    items.filter(({ path }) => isOwn(path)).map((item) => ({ ...item, path: absolute(item.path) }));
  const orNone = <Item>(items: Item[] = []): Item[] | undefined => (items.length > 0 ? items : undefined);
  const hunks = request.hunks?.map(splitHunkId).filter(({ prefix }) => isOwn(`${prefix}.`));
  const narrowed = {
    ...request,
    paths: orNone(request.paths?.filter(isOwn).map(absolute)),
    hunks: orNone(hunks?.map(({ id }) => id)),
    ranges: orNone(own(request.ranges)),
    lines: request.lines && own([request.lines])[0],
    unsure: Array.isArray(request.unsure) ? request.unsure.filter(isOwn).map(absolute) : request.unsure,
  };
  const isLeftOut = request.hunks ? !narrowed.hunks : namesFiles(request) && !namesFiles(narrowed);
  return isLeftOut ? undefined : narrowed;
}

/** Events are numbered in each workspace by itself. Where a request goes by one, the others give what is pending. */
function forOthers<Request extends Selecting>(request: Request): Request {
  const kept = request.since === undefined ? request.kept : undefined;
  return { ...request, kept, since: undefined, openedAt: undefined };
}

export async function holdsOtherWork(
  { call }: Reach,
  { root, thread, turns, isInherited }: Part,
): Promise<boolean> {
  return isInherited === true && call(root, hasWorkAfter, { thread, turn: Math.max(...turns) });
}
