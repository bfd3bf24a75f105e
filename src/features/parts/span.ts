// All the workspaces that a thread's turns have parts in, as seen from one of them.

import { existsSync } from "node:fs";
import { isAbsolute, relative, sep } from "node:path";
import { holdsSingleFiles } from "../../disk/paths.ts";
import type { RequestOf } from "../../engine/core/call.ts";
import type { PartPlace } from "../../engine/views/changes.ts";
import type { Workspaces } from "../../engine/workspaces.ts";
import { Fault, faultData } from "../../fault.ts";
import type { ThreadPlace } from "../../history/entry.ts";
import type { Places } from "../../places.ts";
import { listsThread, registration, registrations, storeFolder } from "../../store/registry.ts";
import { linksOf, mayBeLinked, type Part, type ThreadLinks } from "./links.ts";

/** The workspace that was asked, and the way to make a call in it, or in any other, alone. */
export interface Reach extends Pick<Workspaces, "places"> {
  root: string;
  /** False if none of its threads has a part elsewhere. */
  isLinked: boolean;
  call: Workspaces["call"];
}

export interface Span {
  /** The part in the workspace that was asked. */
  own: Part;
  /** One of `own` and `others`, unless it is gone. */
  home: Part | undefined;
  others: Part[];
  /** Those whose folder is gone, as a worktree is once it has been removed. */
  gone: Part[];
}

type Named = RequestOf<typeof linksOf>["thread"];

/** One for each thread that is named and has parts in other workspaces. */
export async function spansOf(reach: Reach, thread: Named): Promise<Span[]> {
  const links = await linksIn(reach, reach.root, thread);
  const spans = await Promise.all(links.map((each) => spanOf(reach, each)));
  return spans.filter(({ others, gone }) => others.length + gone.length > 0);
}

/** A thread that is unknown has none. The call that was asked for then says so, if that is a fault. */
export async function linksIn({ places, call }: Reach, root: string, thread: Named): Promise<ThreadLinks[]> {
  if (!mayBeLinked(places, root)) return [];
  return call(root, linksOf, { thread }).catch((error: unknown) => {
    if (faultData(error).code === "unknown-thread") return [];
    throw error;
  });
}

/** Another workspace's answer. One that has forgotten the thread, or is no longer recorded, has nothing to show. */
export async function ifStillThere<Answer>(
  root: string,
  asking: Promise<Answer>,
): Promise<Answer | undefined> {
  try {
    return await asking;
  } catch (error) {
    const { code, message, hint } = faultData(error);
    if (code === "unknown-thread" || code === "capture-off") return undefined;
    throw new Fault(code, `In ${root}: ${message}`, hint);
  }
}

export function placeOf(from: string, root: string): PartPlace {
  const way = holdsSingleFiles(root) ? root : relative(from, root);
  const prefix = way.split(sep).join("/");
  return { root, prefix: isAbsolute(way) && prefix.endsWith("/") ? prefix : `${prefix}/` };
}

async function spanOf(reach: Reach, links: ThreadLinks): Promise<Span> {
  const { root, places } = reach;
  const place = links.home && followed(places, links.home);
  const [atHome] = !place
    ? [links]
    : existsSync(place.root)
      ? await linksIn(reach, place.root, place.thread)
      : [];
  const whole = (at: string, { thread, turnCount }: ThreadLinks): Part => ({
    root: at,
    thread: thread.id,
    turns: Array.from({ length: turnCount }, (_, index) => index + 1),
  });
  const home = atHome && whole(place?.root ?? root, atHome);
  const all = [...(home ? [home] : []), ...(atHome?.guests.map((guest) => followed(places, guest)) ?? [])];
  const others = all.filter((part) => part.root !== root);
  return {
    own: all.find((part) => part.root === root) ?? whole(root, links),
    home,
    others: others.filter((part) => existsSync(part.root)),
    gone: others.filter((part) => !existsSync(part.root)),
  };
}

/** A project that has been moved takes its store along when it is next opened, and the thread is then found there. */
export function followed<Place extends ThreadPlace>({ data }: Places, place: Place): Place {
  if (existsSync(place.root) || registration(data, place.root)) return place;
  const moved = registrations(data).find(({ root }) => listsThread(storeFolder(data, root), place.thread));
  return moved ? { ...place, root: moved.root } : place;
}
