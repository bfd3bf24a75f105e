import type { Relate } from "../adapter.ts";
import type { Report } from "../event.ts";

/** A subagent that has made no call by then is taken never to have started. */
const FIRST_CALL_WITHIN = 5 * 60_000;

/**
 * Cursor gives a subagent a conversation id of its own, and no payload ties that to the parent's. So a conversation that
 * begins with no prompt is the subagent of the one that has just started one. If two have, it stays a thread of its own.
 */
export function subagents(): Relate {
  /** For each conversation that has been heard, the one that the user prompts. */
  const tops = new Map<string, string>();
  /** Subagents that have been started, and not yet heard. */
  let awaited: { top: string; pid: number | undefined; at: number }[] = [];

  function adopt({ session, events }: Report, pid: number | undefined): string {
    const isOwn = events.some(({ kind }) => kind !== "call-start" && kind !== "subagent-start");
    awaited = awaited.filter(({ at }) => Date.now() - at < FIRST_CALL_WITHIN);
    const near = awaited.filter((each) => each.pid === pid);
    const [first] = near;
    if (isOwn || !first || near.some(({ top }) => top !== first.top)) return session;
    awaited = awaited.filter((each) => each !== first);
    return first.top;
  }

  return (report, pid) => {
    const { session } = report;
    const has = (kind: string): boolean => report.events.some((event) => event.kind === kind);
    const top = has("turn-start") ? session : (tops.get(session) ?? adopt(report, pid));
    tops.set(session, top);
    if (has("subagent-start")) awaited.push({ top, pid, at: Date.now() });
    // The event is about a subagent that it does not name.
    const events = report.events.filter(({ kind }) => kind !== "subagent-start");
    return { ...report, events, session: top, subagent: top === session ? undefined : session };
  };
}
