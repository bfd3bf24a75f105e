import { Fragment, type VNode } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import { turnAsOne } from "../../engine/views/parts.ts";
import { plural } from "../../text.ts";
import { showsCards } from "../approvals/link.ts";
import { useSignal } from "../signal.ts";
import { ForkMark } from "../conversations/fork-mark.tsx";
import { MessageBox } from "../conversations/message-box.tsx";
import { LatestOpinion, OpinionButton } from "../model-review/second-opinion.tsx";
import { said } from "../link/news.ts";
import { useAnswer } from "../link/use-answer.ts";
import { Button } from "../parts/button.tsx";
import { Empty, Waiting } from "../parts/states.tsx";
import { ServerNotices } from "../diagnostics/notices.tsx";
import { SettingsNotice } from "../review/notices.tsx";
import { PENDING, turnScope } from "../../api/review/scope.ts";
import type { OpenThread } from "./open-thread.ts";
import { type OpenedDiff, Peek } from "./peek.tsx";
import { PendingStrip } from "./pending-strip.tsx";
import { Turn } from "./turn.tsx";

const TURNS_AT_A_TIME = 30;
/** With their replies, this many fill several screens. */
const HOSTED_AT_FIRST = 8;
/** A reader who is this close to the end is following the agent. */
const NEAR_THE_END = 40;

export function ThreadScreen({ thread }: { thread: OpenThread }): VNode {
  const [look, setLook] = useState<OpenedDiff>();
  const hasRoom = !useSignal(showsCards) && !look;
  return (
    <div class="thread">
      <div class="conversation">
        <Turns thread={thread} onLook={setLook} />
        <div class="thread-foot">
          {!look && <SettingsNotice thread={thread} />}
          {hasRoom && <ServerNotices thread={thread} />}
          {!look && <LatestOpinion thread={thread} />}
          <PendingStrip thread={thread} onOpen={(path) => setLook({ scope: PENDING, path })} />
          {thread.hosted ? (
            <MessageBox thread={thread} />
          ) : (
            <div class="opinion-row">
              <OpinionButton thread={thread} />
            </div>
          )}
        </div>
      </div>
      {look && <Peek thread={thread} look={look} onLook={setLook} />}
    </div>
  );
}

function Turns({ thread, onLook }: { thread: OpenThread; onLook: (look: OpenedDiff) => void }): VNode {
  // Counted from the start, so that a new turn does not push out the one being read.
  const [hidden, setHidden] = useState(
    Math.max(0, thread.turns - (thread.hosted ? HOSTED_AT_FIRST : TURNS_AT_A_TIME)),
  );
  const { answer, fault } = useAnswer(thread.root, "timeline", { thread: thread.id, after: hidden });
  const turns = useMemo(() => answer?.map(turnAsOne), [answer]);
  const scroller = useRef<HTMLDivElement>(null);
  const following = useRef(true);
  const top = useRef(0);
  // Whoever sends a message wants to see its reply.
  useLayoutEffect(
    () => said.follow((news) => (following.current ||= news?.thread.id === thread.id && !news.placed)),
    [],
  );
  useLayoutEffect(() => {
    const follow = (): void => {
      if (following.current) scroller.current?.scrollTo(0, scroller.current.scrollHeight);
    };
    const sizes = new ResizeObserver(follow);
    // A reply grows without a new list of turns.
    const last = scroller.current?.querySelector(".turn:last-of-type");
    for (const element of [scroller.current, last]) if (element) sizes.observe(element);
    return () => sizes.disconnect();
  }, [turns]);
  return (
    <div
      ref={scroller}
      class="turns"
      role="region"
      aria-label="Turns"
      tabIndex={0}
      onScroll={({ currentTarget: { scrollHeight, scrollTop, clientHeight } }) => {
        // The end may have moved on since we scrolled to it, so only going up stops the following.
        const stays = following.current && scrollTop >= top.current;
        following.current = stays || scrollHeight - scrollTop - clientHeight < NEAR_THE_END;
        top.current = scrollTop;
      }}
    >
      {hidden > 0 && turns && (
        <p class="earlier">
          <Button icon="up" onClick={() => setHidden(Math.max(0, hidden - TURNS_AT_A_TIME))}>
            {plural(hidden, "earlier turn")}
          </Button>
        </p>
      )}
      {!turns && <Waiting fault={fault} />}
      {hidden === 0 && <ForkMark thread={thread} after={0} />}
      {turns?.length === 0 && (
        <Empty icon="terminal" title="No turns yet">
          The first prompt appears here.
        </Empty>
      )}
      {turns?.map((turn) => (
        <Fragment key={turn.number}>
          <Turn
            thread={thread}
            turn={turn}
            onOpen={(path) => onLook({ scope: turnScope(turn.number), path })}
          />
          <ForkMark thread={thread} after={turn.number} />
        </Fragment>
      ))}
    </div>
  );
}
