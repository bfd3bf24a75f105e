import { ENGINE_CALLS } from "../engine/calls.ts";
import { type AnswerFrom, type Call, parsedRequest } from "../engine/core/call.ts";
import type { Workspaces } from "../engine/workspaces.ts";
import {
  commentIfOwn,
  takeWholeNotice,
  timelineWhole,
  whereBlocked,
} from "../features/conversations/across-parts.ts";
import { comment } from "../features/conversations/comments.ts";
import { feedback, sendFeedback } from "../features/conversations/feedback.ts";
import { takeNotice } from "../features/conversations/notice.ts";
import { timeline } from "../features/conversations/timeline.ts";
import { forgetWhole } from "../features/parts/forgetting.ts";
import { mayBeLinked } from "../features/parts/links.ts";
import { PartRecorder } from "../features/parts/recording/recorder.ts";
import { applyWhole } from "../features/parts/reviewing/applying.ts";
import { planWhole } from "../features/parts/reviewing/planning.ts";
import * as reading from "../features/parts/reviewing/reading.ts";
import type { Reach } from "../features/parts/span.ts";
import type { Places } from "../places.ts";

type Whole = (reach: Reach, input: unknown) => Promise<unknown>;

/** The calls that reach every workspace in which a turn has a part. The library and the daemon make all theirs through this. */
export class WholeTurns {
  readonly #places: Places;
  /** These may concern another workspace even where no thread has a link yet. */
  readonly #always: Map<object, Whole>;

  constructor(places: Places) {
    this.#places = places;
    const recorder = new PartRecorder();
    this.#always = new Map([
      whole(ENGINE_CALLS.beginTurn, (reach, request) => recorder.beginTurn(reach, request)),
      whole(ENGINE_CALLS.beginCall, (reach, request) => recorder.beginCall(reach, request)),
      whole(ENGINE_CALLS.runCall, (reach, request) => recorder.runCall(reach, request)),
      whole(ENGINE_CALLS.endCall, (reach, request) => recorder.endCall(reach, request)),
      whole(ENGINE_CALLS.endTurn, (reach, request) => recorder.endTurn(reach, request)),
      whole(ENGINE_CALLS.forget, forgetWhole),
    ]);
  }

  /** `alone` makes a call in one workspace. */
  call<Request, Result>(
    alone: Workspaces["call"],
    root: string,
    call: Call<Request, Result>,
    request: Request,
  ): Promise<AnswerFrom<Result>> {
    const [always, ifLinked] = [this.#always.get(call), IF_LINKED.get(call)];
    const isLinked = (always ?? ifLinked) !== undefined && mayBeLinked(this.#places, root);
    const answer = always ?? (isLinked ? ifLinked : undefined);
    if (!answer) return alone(root, call, request);
    return answer({ places: this.#places, root, isLinked, call: alone }, request) as Promise<
      AnswerFrom<Result>
    >;
  }
}

const IF_LINKED = new Map([
  whole(ENGINE_CALLS.plan, planWhole),
  whole(ENGINE_CALLS.apply, applyWhole),
  whole(ENGINE_CALLS.diff, reading.diffWhole),
  whole(ENGINE_CALLS.patch, reading.patchWhole),
  whole(ENGINE_CALLS.log, reading.logWhole),
  whole(ENGINE_CALLS.overview, reading.overviewWhole),
  whole(ENGINE_CALLS.status, reading.statusWhole),
  whole(ENGINE_CALLS.images, reading.imagesWhole),
  whole(ENGINE_CALLS.see, reading.seeWhole),
  whole(ENGINE_CALLS.planCommit, reading.planCommitWhole),
  whole(feedback, whereBlocked(feedback)),
  whole(sendFeedback, whereBlocked(sendFeedback)),
  whole(timeline, timelineWhole),
  whole(comment, commentIfOwn),
  whole(takeNotice, takeWholeNotice),
]);

function whole<Request, Result>(
  call: Call<Request, Result>,
  answer: (reach: Reach, request: Request) => Promise<AnswerFrom<Result>>,
): [object, Whole] {
  return [call, async (reach, input) => answer(reach, parsedRequest(call.request, input))];
}
