import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { CLOSE_CALLS } from "../../api/words.ts";
import type { Left, Plan, PlannedFile } from "../../engine/views.ts";
import { ancestorsOf } from "../../history/path.ts";
import { Excerpt } from "../diff/excerpt.tsx";
import { ConversationView, OutsideList } from "../forks/conversation-view.tsx";
import { FilePath, LineCounts, StatusMark } from "../parts/file-marks.tsx";
import { Icon } from "../parts/icon.tsx";
import { Some } from "../parts/some.tsx";
import { Prose, Warning } from "../parts/states.tsx";
import { legible } from "../words.ts";
import { BlockedItem, overlap } from "./blocked-item.tsx";

const EFFECTS: Record<PlannedFile["status"], string> = {
  added: "comes back",
  deleted: "is removed",
  renamed: "moves back",
  modified: "",
};

/** The end of a reason that names an option of the command line. Here a button does that. */
const FLAG_ADVICE = /[;:] [^;:]*pass --[\w-]+$/;

export function PlanView({ root, plan }: { root: string; plan: Plan }): VNode {
  const { files, folders, blocked, left, notes, running, refusal } = plan;
  const isBlocked = refusal?.why === "blocked";
  // A folder that only follows its files needs no row.
  const followers = new Set(
    files.flatMap(({ path, oldPath = path }) => [...ancestorsOf(path), ...ancestorsOf(oldPath)]),
  );
  const changes = [
    ...files.toSorted((a, b) => Number(!a.closeCall) - Number(!b.closeCall)),
    ...folders.filter(({ path }) => !followers.has(path)),
  ];
  return (
    <>
      {running.length > 0 && (
        <Warning>This is still running, and may be writing: {legible(running.join(", "))}</Warning>
      )}
      {plan.stops && <Warning>“Rewind now” first stops {legible(plan.stops)}.</Warning>}
      {plan.verb === "restore" && (
        <Warning>Every file returns to how it was then, whoever has changed it since.</Warning>
      )}
      {isBlocked && (
        <section>
          <h3>Blocked: nothing has been written</h3>
          <Some of={blocked} first={20} class="reasons blocked">
            {(each) => <BlockedItem key={each.path} root={root} plan={plan} blocked={each} />}
          </Some>
        </section>
      )}
      {changes.length > 0 && (
        <section>
          <h3>{isBlocked ? "Clear files, which nothing blocks" : "What will change"}</h3>
          <Some of={changes} first={30} class="planned">
            {(file) => <Planned key={file.path} file={file} open={!isBlocked && changes.length <= 3} />}
          </Some>
        </section>
      )}
      {changes.length + blocked.length + left.length + notes.length === 0 && <p>No file would change.</p>}
      {plan.conversation && <ConversationView {...plan.conversation} />}
      <OutsideList outside={plan.outside} />
      <LeftList left={isBlocked ? left : [...blocked, ...left]} />
      {notes.map((note) => (
        <p class="muted">
          <Prose text={note} />
        </p>
      ))}
    </>
  );
}

export function LeftList({
  left,
  title = "Left as they are",
}: {
  left: Left[];
  title?: string;
}): VNode | null {
  if (left.length === 0) return null;
  return (
    <section>
      <h3>{title}</h3>
      <Some of={left} first={8} class="reasons">
        {({ path, reason }) => (
          <li>
            {path && <FilePath path={path} />}
            <span class="muted">
              <Prose text={reason.replace(FLAG_ADVICE, "")} />
            </span>
          </li>
        )}
      </Some>
    </section>
  );
}

interface PlannedProps {
  file: PlannedFile;
  open: boolean;
  /** What happens to the file, if it is not being taken back. */
  effect?: string;
}

export function Planned({
  file,
  open: openAtFirst,
  effect: happens = EFFECTS[file.status],
}: PlannedProps): VNode {
  const { path, oldPath, status, blocks = [], details, closeCall, loses } = file;
  const [open, setOpen] = useState(openAtFirst || closeCall !== undefined);
  const effect = [happens + (oldPath ? ` from ${oldPath}` : ""), ...details].filter(Boolean).join(" · ");
  return (
    <li>
      <button
        type="button"
        class="file-line"
        disabled={blocks.length === 0}
        aria-expanded={blocks.length > 0 ? open : undefined}
        onClick={() => setOpen(!open)}
      >
        <Icon name={open ? "down" : "right"} />
        <StatusMark status={status} />
        <FilePath path={path} />
        <span class="muted clip">{legible(effect)}</span>
        <LineCounts of={file} />
      </button>
      {loses.length > 0 && <Warning>Loses work by {legible(loses.join(", "))}.</Warning>}
      {closeCall && (
        <Warning>
          A close call: {CLOSE_CALLS[closeCall.why]}. {closeCall.conflicts.slice(0, 3).map(overlap).join(" ")}{" "}
          Check the result.
        </Warning>
      )}
      {open && blocks.length > 0 && <Excerpt path={path} blocks={blocks} />}
    </li>
  );
}
