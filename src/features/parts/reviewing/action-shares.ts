// What each workspace is to do for an action on turns that have parts in several.

import { hasSelector } from "../../../engine/acting/selection.ts";
import type { ActionRequest } from "../../../engine/views/action-requests.ts";
import type { Part } from "../links.ts";
import { type Reach, type Span, spansOf } from "../span.ts";
import { previousTurn, standingAction, turnState, type TurnState } from "./probes.ts";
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
  if (spans.length === 0) return undefined;
  let latest: SpreadTurn | undefined;
  let isSpread = false;
  const notes: string[] = [];
  for await (const turn of turnsBackwards(reach, spans, request, key)) {
    isSpread ||= turn.isSpread;
    if (turn.state === "undone") continue;
    if (latest && turn.state === "standing")
      notes.push(
        `Turn ${latest.number} has nothing that an undo can take back. The last that has is turn ${turn.number}: \`keepundo undo --turn ${turn.number}\`.`,
      );
    latest ??= turn;
    if (turn.state === "standing") break;
  }
  // If no part was met on the way, the workspace that was asked comes to the same turn by itself.
  if (!isSpread) return undefined;
  if (!latest) return { spans, shares: [], notes: ["Every turn has been undone."] };
  const { thread, number: turn } = latest;
  const itsSpans = spans.filter(({ own }) => own.thread === thread);
  const sharing = await shareOut(reach, itsSpans, { ...request, thread, turn });
  return { spans, shares: sharing.shares, notes: [...sharing.notes, ...notes] };
}

interface SpreadTurn {
  thread: string;
  number: number;
  /** That of the whole turn. */
  state: TurnState;
  /** It has, or had, a part in another workspace. */
  isSpread: boolean;
}

/** The turns that a bare `undo` goes back through. */
async function* turnsBackwards(
  { root, call }: Reach,
  spans: Span[],
  { thread: named }: Request<"undo">,
  key: string | undefined,
): AsyncGenerator<SpreadTurn> {
  for (
    let turn, before;
    (turn = await call(root, previousTurn, { thread: named, before }));
    before = turn.seq
  ) {
    const { number, thread } = turn;
    const span = spans.find(({ own }) => own.thread === thread);
    const holding = (parts: Part[] = []): Part[] => parts.filter(({ turns }) => turns.includes(number));
    const others = holding(span?.others);
    const asking = [{ root, thread }, ...others].map((part) =>
      // The plan says what is wrong with a workspace that cannot tell.
      call(part.root, turnState, { thread: part.thread, turn: number, key }).catch(() => "empty"),
    );
    const states = await Promise.all(asking);
    const state = states.includes("standing") ? "standing" : states.includes("undone") ? "undone" : "empty";
    yield { thread, number, state, isSpread: others.length + holding(span?.gone).length > 0 };
  }
}

/** The conversation goes back in its home, whose share comes first. */
function shareRewind({ own, home, others, gone }: Span, request: Request<"rewind">): Sharing<ActionRequest> {
  const { turn: first = (home ?? own).turns.at(-1) ?? 1, what, resend: _, ...options } = request;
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
    shares: [own, ...others].toSorted((a, b) => Number(b === home) - Number(a === home)).flatMap(shareOf),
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
