import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { withoutGuests } from "../../engine/views/parts.ts";
import type { Shelf, ThreadStatus } from "../../library/views.ts";
import { faultData } from "../../fault.ts";
import { ALL_THREADS } from "../../history/ids.ts";
import { legible, plural } from "../../text.ts";
import { attempt, tellDecided } from "../actions/act.ts";
import { RunningTag } from "../approvals/waiting.tsx";
import { NewThread } from "../conversations/new-thread.tsx";
import { call } from "../link/client.ts";
import { useAnswer, useLive } from "../link/use-answer.ts";
import { Button, IconButton } from "../parts/button.tsx";
import { Segments } from "../parts/fields.tsx";
import { LineCounts } from "../parts/file-marks.tsx";
import { Some } from "../parts/some.tsx";
import { Empty, Prose, Waiting, Warning } from "../parts/states.tsx";
import { Ago } from "../parts/time.tsx";
import { useCommands } from "../shell/commands.ts";
import { Frame } from "../shell/frame.tsx";
import { Link, threadAddress, workAddress } from "../shell/route.tsx";
import { tell } from "../shell/toast.tsx";
import { Countdown } from "../thread/countdown.tsx";
import { shortName } from "../words.ts";
import { type WorkAtRisk, WorkAtRiskDialog, WorktreeList } from "../worktrees/worktrees.tsx";
import { useWorkspaces } from "./workspaces.tsx";

type Tab = Shelf | "active";

export function ThreadsScreen(): VNode {
  const { answer: roots, fault } = useWorkspaces();
  const [tab, setTab] = useState<Tab>("active");
  useCommands([
    { title: "Next thread", keys: ["j", "ArrowDown"], repeats: true, run: () => focusThread(1) },
    { title: "Previous thread", keys: ["k", "ArrowUp"], repeats: true, run: () => focusThread(-1) },
  ]);
  return (
    <Frame title="Threads">
      <div class="sheet">
        <div class="sheet-head">
          <h1>Threads</h1>
          <span class="spacer" />
          <Segments
            label="Show"
            value={tab}
            options={[
              ["active", "Active"],
              ["archived", "Archived"],
              ["deleted", "Deleted"],
            ]}
            onChange={setTab}
          />
          <NewThread />
        </div>
        {roots ? (
          roots.map((root) => <Workspace key={root} root={root} roots={roots} tab={tab} />)
        ) : (
          <Waiting fault={fault} />
        )}
        {roots && (
          <div class="when-bare">
            {tab === "active" ? (
              <Empty icon="terminal" title="No threads yet">
                Attach your agents with <code>keepundo setup</code>, or record one command with{" "}
                <code>keepundo run -- COMMAND</code>. To look around first, run <code>keepundo demo</code>.
              </Empty>
            ) : (
              <Empty icon={tab === "archived" ? "archive" : "trash"} title={`No ${tab} threads`} />
            )}
          </div>
        )}
      </div>
    </Frame>
  );
}

function focusThread(step: 1 | -1): void {
  const links = [...document.querySelectorAll<HTMLElement>(".thread-link")];
  links[
    Math.max(0, links.findIndex((link) => link.parentElement?.contains(document.activeElement)) + step)
  ]?.focus();
}

function Workspace({ root, roots, tab }: { root: string; roots: string[]; tab: Tab }): VNode | null {
  const { answer: status, fault } = useAnswer(root, "status", { deleted: true });
  // A worktree's threads change another workspace, so any news may concern this list.
  const { answer: linked } = useLive(undefined, root, () => call(root, "worktrees", {}));
  const isListed =
    tab === "active" && linked?.main === root && linked.worktrees.length + linked.saved.length > 0;
  const worktree = status?.threads[0]?.worktree;
  const threads = withoutGuests(status?.threads ?? [], roots).filter(({ shelf = "active" }) => shelf === tab);
  if (!status && !fault)
    return (
      <section class="workspace" aria-busy="true">
        <h2>
          {legible(shortName(root, roots))} <span class="muted">Loading…</span>
        </h2>
      </section>
    );
  if (!fault && threads.length === 0 && !isListed) return null;
  const trouble = fault ? `${fault.message} ${fault.hint}` : status?.capture.reason;
  return (
    <section class="workspace">
      <h2>
        <span class="clip">
          {legible(
            worktree?.main
              ? `${shortName(worktree.main, roots)}, worktree ${worktree.name}`
              : shortName(root, roots),
          )}
        </span>{" "}
        <span class="muted clip" title={legible(root)}>
          {legible(root)}
        </span>
        {tab === "active" && threads.some(({ pending }) => pending.files > 0) && (
          <Link to={workAddress({ root, id: ALL_THREADS }, "/diff")} class="button">
            Review all
          </Link>
        )}
      </h2>
      {trouble && (
        <Warning>
          <Prose text={trouble} />
        </Warning>
      )}
      <Some of={threads} first={15} class="card">
        {(thread) => <Thread key={thread.id} root={root} thread={thread} />}
      </Some>
      {isListed && <WorktreeList {...linked} />}
    </section>
  );
}

function Thread({ root, thread }: { root: string; thread: ThreadStatus }): VNode {
  const { id, agent, turns, files, prompt, startedAt, pending, shelf, worktree } = thread;
  const [atRisk, setAtRisk] = useState<WorkAtRisk>();
  const name = legible(thread.name);
  const put = (to: Shelf | undefined): Promise<boolean> =>
    attempt(root, call(root, "shelve", { thread: id, shelf: to }));
  const words = (to: Shelf | undefined): string =>
    to
      ? `${to === "archived" ? "Archived" : "Deleted"} ${name}. Its changes stay in ${worktree ? "its worktree" : "your files"}.`
      : `Brought back ${name}.`;
  const shelve = async (to: Shelf | undefined, from: Shelf | undefined): Promise<void> => {
    if (!(await put(to))) return;
    tellDecided(words(to), async () => {
      if (await put(from)) tell({ text: words(from) });
    });
  };
  const putAway = async (to: Shelf): Promise<void> => {
    const unknown = (error: unknown): { warning?: string } => ({
      warning: `Its changes may be on no destination branch. ${faultData(error).message}`,
    });
    const { warning } = worktree ? await call(root, "stranded", { worktree: root }).catch(unknown) : {};
    if (warning === undefined) return shelve(to, shelf);
    setAtRisk({
      deed: to === "archived" ? "Archive" : "Delete",
      warning,
      proceed: () => void shelve(to, shelf),
    });
  };
  return (
    <li class="thread-row">
      {atRisk && <WorkAtRiskDialog name={name} {...atRisk} onClose={() => setAtRisk(undefined)} />}
      <Link to={threadAddress(id)} class="thread-link">
        <span class="thread-title">
          <b class="clip">{name}</b>
          {agent && <span class="tag">{legible(agent)}</span>}
          {thread.fork && <span class="tag">Fork of {legible(thread.fork.parent.name)}</span>}
          <span class="muted clip">{legible(prompt.slice(0, 200))}</span>
        </span>
        <span class="muted">
          {plural(turns, "turn")} · {plural(files, "file")}
          {startedAt !== undefined && (
            <>
              {" "}
              · <Ago time={startedAt} />
            </>
          )}
        </span>
      </Link>
      <State thread={thread} />
      <Countdown root={root} threads={[thread]} />
      <LineCounts of={pending} />
      {pending.files > 0 && (
        <Link to={threadAddress(id, "/diff")} class="button">
          Review {plural(pending.files, "file")}
        </Link>
      )}
      {shelf ? (
        <Button label={`Bring back ${name}`} onClick={() => void shelve(undefined, shelf)}>
          Bring back
        </Button>
      ) : (
        <IconButton icon="archive" label={`Archive ${name}`} onClick={() => void putAway("archived")} />
      )}
      {shelf !== "deleted" && (
        <IconButton icon="trash" label={`Delete ${name}`} onClick={() => void putAway("deleted")} />
      )}
    </li>
  );
}

function State({ thread: { id, running, gaps, pending, parked, files } }: { thread: ThreadStatus }): VNode {
  if (running) return <RunningTag thread={id} timed />;
  if (gaps.length > 0)
    return (
      <span class="tag" data-tone="warning">
        Not protected
      </span>
    );
  if (pending.files > 0)
    return (
      <span class="tag" data-tone="pending">
        Pending
      </span>
    );
  if (parked > 0) return <span class="tag">Parked by git</span>;
  return files > 0 ? (
    <span class="tag" data-tone="kept">
      Reviewed
    </span>
  ) : (
    <span class="tag">No changes</span>
  );
}
