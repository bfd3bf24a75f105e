import type { FaultData } from "../../fault.ts";
import type { Entry, Outcome, WindowEntry } from "../../history/entry.ts";
import { ownTurn, type Thread, type Window } from "../../history/history.ts";
import type { Core } from "../core.ts";
import type { Requests } from "../requests.ts";
import { storedPrompt } from "./stored-text.ts";
import { threadOf } from "./threads.ts";
import { settle } from "./windows.ts";

export function noteGap(core: Core, { thread: owner, agent, reason }: Requests["noteGap"]): void {
  const named = owner === undefined ? undefined : threadOf(core.history, owner);
  const isRunning = (thread: Thread): boolean =>
    thread.agent === agent && ownTurn(thread) !== undefined && !ownTurn(thread)?.end;
  const threads = named
    ? [named]
    : agent && !owner
      ? [...core.history.threads.values()].filter(isRunning)
      : [];
  const unaware =
    threads.length > 0 ? threads.filter(({ turns }) => !turns.at(-1)?.gaps.includes(reason)) : [undefined];
  core.commit({
    entries: unaware.map((thread) => ({ kind: "gap", thread: thread?.id, reason: storedPrompt(reason) })),
  });
}

/** Without a capture at its end, a window stays open until the next one, and what that finds is unsure. */
export function ending(window: Window, outcome: Outcome, fault: FaultData | undefined): WindowEntry {
  return fault ? settle(window, "lost", true) : settle(window, outcome, outcome === "background");
}

export function gaps(thread: Thread, fault: FaultData | undefined): Entry[] {
  const reason = fault && reasonOf(fault);
  return reason && !thread.turns.at(-1)?.gaps.includes(reason)
    ? [{ kind: "gap", thread: thread.id, reason }]
    : [];
}

export function reasonOf({ message, hint }: FaultData): string {
  return `${message} ${hint}`;
}
