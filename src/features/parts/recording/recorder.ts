import { existsSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { holdsSingleFiles, resolved } from "../../../disk/paths.ts";
import { ENGINE_CALLS } from "../../../engine/calls.ts";
import type { RequestOf } from "../../../engine/core/call.ts";
import { hasRemoved } from "../../../engine/recording/removal.ts";
import type { ThreadOwner } from "../../../engine/views/fields.ts";
import type { TurnReport } from "../../../engine/views/threads.ts";
import { faultData, ifReadable } from "../../../fault.ts";
import type { ThreadPlace } from "../../../history/entry.ts";
import { registration, renamedFrom } from "../../../store/registry.ts";
import { linksIn, placeOf, type Reach } from "../span.ts";
import { type Destination, destinationsOf } from "./destinations.ts";
import { describeForGuest, joinTurn, noteGuest, noteUncovered } from "./joining.ts";

type Asking<Name extends keyof typeof ENGINE_CALLS> = RequestOf<(typeof ENGINE_CALLS)[Name]>;

/** A tool call that has a window in other workspaces. */
interface CallAbroad {
  home: string;
  request: Asking<"beginCall">;
  /** It never fails. Work on the call's windows waits for it, and so keeps its order. */
  guests: Promise<ThreadPlace[]>;
}

/** Records each turn and tool call in its home, and in every other workspace where it may write. */
export class PartRecorder {
  readonly #calls = new Map<string, CallAbroad>();
  /** For each thread that has any, the files that it has had stored singly since this process began. */
  readonly #singles = new Map<string, Set<string>>();

  async beginTurn(reach: Reach, request: Asking<"beginTurn">): Promise<TurnReport> {
    const { thread, running } = request;
    // The end of the last turn may have been missed.
    if (thread !== undefined && reach.isLinked) await this.#endInGuests(reach, thread, running);
    return reach.call(reach.root, ENGINE_CALLS.beginTurn, request);
  }

  async endTurn(reach: Reach, request: Asking<"endTurn">): Promise<TurnReport> {
    const report = await reach.call(reach.root, ENGINE_CALLS.endTurn, request);
    const parts = await this.#endInGuests(reach, request.thread ?? report.thread.id, request.running);
    const own = parts?.filter(({ number, root }) => number === report.number && existsSync(root)) ?? [];
    return own.length > 0 ? { ...report, parts: own } : report;
  }

  async beginCall(reach: Reach, request: Asking<"beginCall">): Promise<void> {
    const { root: home } = reach;
    // A call that is heard of late may have written already, and a first capture would take that for the person's.
    if (request.since !== undefined) return reach.call(home, ENGINE_CALLS.beginCall, request);
    const singles = this.#singles.get(keyOf(home, request.thread)) ?? new Set();
    const destinations = destinationsOf(reach.places, home, request, singles);
    for (const [root, { paths }] of destinations)
      for (const path of holdsSingleFiles(root) ? paths : []) singles.add(path);
    if (singles.size > 0) this.#singles.set(keyOf(home, request.thread), singles);
    const reached = destinations.get(home)?.paths ?? [];
    destinations.delete(home);
    const isAway = reached.length === 0 && destinations.size > 0;
    const begun = reach.call(home, ENGINE_CALLS.beginCall, {
      ...narrowedTo(home, reached, request),
      // The home keeps the call on record. It is no window there, so what the person saves meanwhile stays theirs.
      ...(isAway && { paths: [] }),
    });
    if (destinations.size === 0) return begun;

    const joined = begun.then(() =>
      Promise.all(Array.from(destinations, ([root, each]) => this.#beginIn(reach, root, each, request))),
    );
    const guests = joined.then(
      (all) => all.flat(),
      () => [],
    );
    this.#calls.set(keyOf(home, request.thread, request.id), {
      home: keyOf(home, request.thread),
      request,
      guests,
    });
    await joined;
  }

  async runCall(reach: Reach, request: Asking<"runCall">): Promise<void> {
    const abroad = this.#calls.get(keyOf(reach.root, request.thread, request.id));
    await Promise.all([
      reach.call(reach.root, ENGINE_CALLS.runCall, request),
      inGuests(abroad, ({ root, thread }) => reach.call(root, ENGINE_CALLS.runCall, { ...request, thread })),
    ]);
  }

  async endCall(reach: Reach, request: Asking<"endCall">): Promise<void> {
    const { id, outcome, exitCode } = request;
    const key = keyOf(reach.root, request.thread, id);
    const abroad = this.#calls.get(key);
    const ending = inGuests(abroad, ({ root, thread }) =>
      reach.call(root, ENGINE_CALLS.endCall, { thread, id, outcome, exitCode }),
    );
    await Promise.all([reach.call(reach.root, ENGINE_CALLS.endCall, request), ending]);
    if (abroad) await Promise.all([noteRemoved(reach, abroad), followMoved(reach, abroad)]);
  }

  /** Gives the guest, or nothing if that workspace cannot be recorded. The turn then says so. */
  async #beginIn(
    { root: home, call }: Reach,
    root: string,
    { paths, isMerelyNamed }: Destination,
    request: Asking<"beginCall">,
  ): Promise<ThreadPlace[]> {
    const { thread, turn, id, attended } = request;
    const joining = await call(home, describeForGuest, { thread, turn, root });
    try {
      const guest = await call(root, joinTurn, joining);
      await call(home, noteGuest, { thread, turn, guest });
      await call(root, ENGINE_CALLS.beginCall, {
        ...narrowedTo(home, paths, request),
        thread: guest.thread,
        turn: joining.turn,
        attended: { ...attended, cwd: resolve(home, attended?.cwd ?? "."), isMerelyNamed },
      });
      return [guest];
    } catch (error) {
      if (faultData(error).code !== "capture-off") console.error(error);
      await call(home, noteUncovered, { thread, turn, id, paths });
      return [];
    }
  }

  /** Ends the thread's turn wherever it has one under way, but for the calls that are `running`. */
  async #endInGuests(
    reach: Reach,
    thread: ThreadOwner,
    running: string[] = [],
  ): Promise<TurnReport["parts"]> {
    const own = [...this.#calls].filter(([, { home }]) => home === keyOf(reach.root, thread));
    for (const [key, { request }] of own) if (!running.includes(request.id)) this.#calls.delete(key);
    // A subagent's calls may have been in an earlier turn. After a restart, only the links know of the latest.
    const called = (await Promise.all(own.map(([, { guests }]) => guests))).flat();
    const linked = (await linksIn(reach, reach.root, thread)).flatMap(({ guests, turnCount }) =>
      guests.filter(({ turns, isInherited }) => !isInherited && turns.includes(turnCount)),
    );
    const guests = new Map([...called, ...linked].map(({ root, thread: guest }) => [root, guest]));
    const ending = [...guests]
      .filter(([root]) => registration(reach.places.data, root))
      .map(async ([root, guest]) => ({
        ...(await reach.call(root, ENGINE_CALLS.endTurn, { thread: guest, running })),
        ...placeOf(reach.root, root),
      }));
    // What one workspace cannot record must not keep a turn from beginning or ending in the others.
    const ended = await Promise.allSettled(ending);
    return ended.flatMap((each) => (each.status === "fulfilled" ? each.value : []));
  }
}

function narrowedTo(home: string, own: string[], request: Asking<"beginCall">): Asking<"beginCall"> {
  const reaches = request.reaches?.map((path) => resolved(resolve(home, path)));
  return { ...request, paths: request.paths && own, reaches: reaches?.filter((path) => own.includes(path)) };
}

async function noteRemoved({ root: home, call }: Reach, { request, guests }: CallAbroad): Promise<void> {
  const { thread, turn, id, attended } = request;
  const facts = { ...request, cwd: resolve(home, attended?.cwd ?? ".") };
  const paths = (await guests).map(({ root }) => root).filter((root) => hasRemoved(root, facts));
  if (paths.length > 0) await call(home, noteUncovered, { thread, turn, id, paths, lost: "removed" });
}

/** Opening a project where the call has moved it takes its store along, so that the turn's part is found there. */
async function followMoved(
  { root: home, places, call }: Reach,
  { request, guests }: CallAbroad,
): Promise<void> {
  const gone = (await guests).flatMap(({ root }) =>
    existsSync(root) ? [] : (registration(places.data, root) ?? []),
  );
  for (const known of gone) {
    const written = request.reaches?.map((path) => resolved(resolve(home, path))) ?? [];
    const candidates = written.flatMap((path) => [path, join(path, basename(known.root))]);
    const root = candidates.find((folder) => ifReadable(() => renamedFrom([known], folder)));
    if (root) await call(root, ENGINE_CALLS.capture, {});
  }
}

async function inGuests(
  call: CallAbroad | undefined,
  work: (guest: ThreadPlace) => Promise<void>,
): Promise<void> {
  await Promise.all(((await call?.guests) ?? []).map(work));
}

function keyOf(home: string, thread: ThreadOwner, id = ""): string {
  return JSON.stringify([home, thread, id]);
}
