import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { Proposal } from "../../api/approvals.ts";
import { wishWords } from "../../api/words.ts";
import { legible } from "../../text.ts";
import { Button } from "../parts/button.tsx";
import { isSubmit } from "../parts/fields.tsx";
import { LineCounts } from "../parts/file-marks.tsx";
import { Icon } from "../parts/icon.tsx";
import { Some } from "../parts/some.tsx";
import { Prose, Warning } from "../parts/states.tsx";
import { useClock } from "../parts/time.tsx";
import { Link, threadAddress } from "../shell/route.tsx";
import { tellFault } from "../shell/toast.tsx";
import { lastName } from "../words.ts";
import { acceptance, acceptanceOf, type Choice, isWhole, refusal } from "./choice.ts";
import { approvals, respond } from "./link.ts";
import { ProposedFileView } from "./proposed-file.tsx";

interface Props {
  proposal: Proposal;
  choice: Choice;
  /** The keys act on it. */
  isFirst: boolean;
  /** It has been in sight for long enough to be accepted. */
  isSeen: boolean;
  onChoice: (choice: Choice) => void;
}

export function Card({ proposal: listed, choice, isFirst, isSeen, onChoice }: Props): VNode {
  const [revealed, setRevealed] = useState<Proposal>();
  const isRevealed = revealed?.id === listed.id;
  const proposal = isRevealed ? { ...listed, title: revealed.title, files: revealed.files } : listed;
  const { id, agent, thread, root, cwd, kind, title, files, reason, state, until } = proposal;
  const isSealed =
    !isRevealed && (listed.sealed || files.some((file) => file.kind === "sealed" || file.masked));
  const yes = acceptance(proposal, choice);
  const mayAccept = isSeen && yes.accept;
  const deed = wishWords(proposal);

  const reveal = (): void =>
    void approvals("list", { id, reveal: true }).then(([one]) => setRevealed(one), tellFault);
  const edit = (path: string): void =>
    void approvals("list", { id, content: true, reveal: isRevealed }).then(([one]) => {
      const content = one?.id === id ? one.files.find((file) => file.path === path)?.content : undefined;
      if (content !== undefined) onChoice({ ...choice, drafts: new Map(choice.drafts).set(path, content) });
    }, tellFault);
  const onKeyDown = (event: KeyboardEvent): void => {
    if (!isSubmit(event)) return;
    event.preventDefault();
    if (mayAccept && !event.repeat) void respond(yes);
  };

  return (
    <article
      class="proposal"
      aria-label={`${agent} wants to ${deed}`}
      data-state={state}
      onKeyDown={onKeyDown}
    >
      <div class="proposal-head">
        <Icon name={kind === "write" ? "edit" : kind === "read" ? "file" : "terminal"} />
        <span class="clip">
          <b>{thread ? <Link to={threadAddress(thread.id)}>{legible(thread.name)}</Link> : legible(agent)}</b>{" "}
          wants to {deed}{" "}
          <span class="muted" title={legible(cwd)}>
            in {legible(kind === "command" && cwd !== root ? cwd : lastName(root))}
          </span>
        </span>
        {files.length > 1 && <LineCounts of={proposal} />}
        <span class="spacer" />
        {proposal.class === "destructive-git" && (
          <span class="tag" data-tone="undone">
            Destructive git
          </span>
        )}
        {state === "lapsed" ? <span class="tag">Timed out</span> : until && <TimeLeft until={until} />}
      </div>
      {files.length === 0 && (
        <pre class="proposal-command" tabIndex={0}>
          {legible(title)}
        </pre>
      )}
      <p class="muted">
        <Prose text={reason} />
        {state === "lapsed" &&
          " The call was denied. Accepting lets the agent’s identical retry through once."}
      </p>
      {proposal.formerIds.length > 0 && (
        <Warning>A file changed while this waited, so it is proposed afresh.</Warning>
      )}
      <Some of={files} first={20} class="planned">
        {(file) => (
          <ProposedFileView
            key={file.path}
            file={file}
            choice={choice}
            alone={files.length === 1}
            onChoice={onChoice}
            onEdit={() => edit(file.path)}
            onAccept={() => isSeen && void respond(acceptanceOf(file, choice))}
          />
        )}
      </Some>
      <div class="proposal-buttons">
        {isSealed && (
          <Button icon="lock" onClick={reveal}>
            Reveal
          </Button>
        )}
        <input
          type="text"
          aria-label="Reason for skipping"
          placeholder="Why not? The agent is told (optional)"
          maxLength={10_000}
          value={choice.why}
          onInput={({ currentTarget }) => onChoice({ ...choice, why: currentTarget.value })}
          onKeyDown={(event) => {
            // With or without Ctrl: whoever types a reason against it does not mean to accept.
            if (event.key !== "Enter" || event.isComposing) return;
            event.stopPropagation();
            void respond(refusal(choice));
          }}
        />
        <Button onClick={() => void respond(refusal(choice))}>Skip</Button>
        {proposal.grantable && (
          <Button disabled={!mayAccept} onClick={() => void respond({ ...yes, forThread: true })}>
            Allow for this thread
          </Button>
        )}
        <Button
          tone="primary"
          keys={isFirst ? "Control+Enter" : undefined}
          disabled={!mayAccept}
          onClick={() => void respond(yes)}
        >
          {acceptLabel(choice)}
        </Button>
      </div>
    </article>
  );
}

function acceptLabel(choice: Choice): string {
  return isWhole(choice) ? "Accept" : choice.drafts.size > 0 ? "Accept as edited" : "Accept selected";
}

function TimeLeft({ until }: { until: number }): VNode {
  const now = useClock(500);
  const seconds = Math.max(0, Math.round((until - now) / 1000));
  return (
    <span class="tag" data-tone="warning" role="timer">
      {Math.floor(seconds / 60)}:{String(seconds % 60).padStart(2, "0")} left
    </span>
  );
}
