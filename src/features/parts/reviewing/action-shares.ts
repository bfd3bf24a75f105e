// What each workspace is to do for an action on turns that have parts in several.

import { hasSelector } from "../../../engine/acting/selection.ts";
import type { ActionRequest } from "../../../engine/views/action-requests.ts";
import type { Part } from "../links.ts";
import { type Reach, type Span, spansOf } from "../span.ts";
import { previousTurn, standingAction, turnState } from "./probes.ts";
import { goneWords, type Share, shareOut, type Sharing } from "./shares.ts";

type Request<Verb> = Extract<ActionRequest, { verb: Verb }>;

export interface ActionSharing extends Sharing<ActionRequest> {
  spans: Span[];
}

/** Nothing if the action is about the workspace that was asked, and no other. */
export async function shareAction(
  reach: Reach,
  request: ActionRequest,
  key?: string,
): Promise<ActionSharing | undefined> {
  if (request.verb === "restore" || (request.verb === "assign" && request.to !== undefined)) return undefined;
  if (request.verb === "undo" && !hasSelector(request)) return shareLatestTurn(reach, request, key);
  const sharing =
    request.verb === "redo" ? await shareRedo(reach, request) : await shareByThread(reach, request);
  const isLocal = sharing?.shares.every(({ root }) => root === reach.root) && sharing.notes.length === 0;
  return isLocal ? undefined : sharing;
}

async function shareByThread(
  reach: Reach,
  request: Request<"keep" | "undo" | "assign" | "rewind" | "fork">,
): Promise<ActionSharing | undefined> {
  const spans = await spansOf(reach, request.thread);
  const [span] = spans;
  if (!span) return undefined;
  if (request.verb === "rewind") return { spans, ...shareRewind(span, request) };
  if (request.verb === "fork") {
    const { home = span.own } = span;
    return { spans, notes: [], shares: [{ root: home.root, request: { ...request, thread: home.thread } }] };
  }
  return { spans, ...(await shareOut(reach, spans, request)) };
}

async function shareLatestTurn(
  reach: Reach,
  request: Request<"undo">,
  key: string | undefined,
): Promise<ActionSharing | undefined> {
  const spans = await spansOf(reach, request.thread);
  const latest = spans.length > 0 ? await latestNotUndone(reach, spans, request, key) : undefined;
  const itsSpans = spans.filter(({ own }) => own.thread === latest?.thread);
  return latest && { spans, ...(await shareOut(reach, itsSpans, { ...request, ...latest })) };
}

/** The turn that a bare `undo` means. Nothing if the workspace that was asked would say so by itself, and holds all of it. */
async function latestNotUndone(
  { root, call }: Reach,
  spans: Span[],
  { thread }: Request<"undo">,
  key: string | undefined,
): Promise<{ thread: string; turn: number } | undefined> {
  let isSpread = false;
  for (let turn, before; (turn = await call(root, previousTurn, { thread, before })); before = turn.seq) {
    const { number, thread: id } = turn;
    const span = spans.find(({ own }) => own.thread === id);
    const holding = (parts: Part[] = []): Part[] => parts.filter(({ turns }) => turns.includes(number));
    const others = holding(span?.others);
    isSpread ||= others.length + holding(span?.gone).length > 0;
    const asking = [{ root, thread: id }, ...others].map((part) =>
      // The plan says what is wrong with a workspace that cannot tell.
      call(part.root, turnState, { thread: part.thread, turn: number, key }).catch(() => "empty"),
    );
    const states = await Promise.all(asking);
    if (states.includes("standing") || !states.includes("undone"))
      return isSpread ? { thread: id, turn: number } : undefined;
  }
  // Every turn is undone. Left to itself, the workspace would say that the latest changed nothing.
  const [span] = spans;
  return isSpread && span ? { thread: span.own.thread, turn: Math.max(...span.own.turns) } : undefined;
}

/** The conversation goes back in its home. */
function shareRewind({ own, home, others, gone }: Span, request: Request<"rewind">): Sharing<ActionRequest> {
  const { turn: first = Math.max(...own.turns), what, resend: _, ...options } = request;
  const rewound = ({ turns }: Part): number[] => turns.filter((turn) => turn >= first);
  const shareOf = (part: Part): Share<ActionRequest> | [] => {
    const { root, thread, isInherited } = part;
    if (part === (home ?? own)) return { root, request: { ...request, thread, turn: first } };
    const turns = what === "conversation" ? [] : rewound(part);
    if (turns.length === 0) return [];
    const files = isInherited ? { verb: "undo" as const, turn: turns } : { turn: turns[0] };
    return { root, request: { ...options, thread, ...files } };
  };
  return {
    shares: [own, ...others].flatMap(shareOf),
    notes: what === "conversation" ? [] : gone.filter((part) => rewound(part).length > 0).map(goneWords),
  };
}

async function shareRedo(reach: Reach, request: Request<"redo">): Promise<ActionSharing | undefined> {
  const { root, call } = reach;
  const { id, key, threads = [] } = (await call(root, standingAction, request)) ?? {};
  if (key === undefined || threads.length === 0) return undefined;
  const spans = await spansOf(reach, threads);
  const roots = new Set(spans.flatMap(({ others }) => others.map((part) => part.root)));
  const shares: Share<ActionRequest>[] = [{ root, request: { ...request, action: id } }];
  for (const other of roots) {
    const action = await call(other, standingAction, { key });
    if (action) shares.push({ root: other, request: { ...request, thread: undefined, action: action.id } });
  }
  return { spans, shares, notes: [] };
}
