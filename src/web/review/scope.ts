import type { Query } from "../shell/route.tsx";

/** Which of a thread's changes to show, in the words of `diff`. Empty: the pending ones. */
export interface Scope {
  turn?: number;
  kept?: boolean;
  undone?: boolean;
  since?: number;
}

export const PENDING: Scope = {};
export const WHOLE_THREAD: Scope = { kept: true };

export function turnScope(turn: number): Scope {
  return { turn, undone: true };
}

export function sinceScope(since: number): Scope {
  return { since, kept: true };
}

export function isPending({ turn, kept }: Scope): boolean {
  return turn === undefined && !kept;
}

export function scopeQuery({ turn, since, kept }: Scope): Query {
  return { turn, since, scope: kept && since === undefined ? "thread" : undefined };
}

export function scopeIn(query: URLSearchParams): Scope {
  if (query.has("turn")) return turnScope(Number(query.get("turn")));
  if (query.has("since")) return sinceScope(Number(query.get("since")));
  return query.get("scope") === "thread" ? WHOLE_THREAD : PENDING;
}
