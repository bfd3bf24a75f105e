import { encodeName } from "../../disk/names.ts";
import { Fault, stalePlan } from "../../fault.ts";
import { commitContents, type FileContent, stageContents } from "../../git/commit.ts";
import { MODES } from "../../git/entries.ts";
import type { Offered } from "../../history/commit.ts";
import { bytesOf, targetOf } from "../../history/content.ts";
import type { Content } from "../../ledger/ledger.ts";
import type { Core } from "../core.ts";
import { tryCapture } from "../recording/capture.ts";
import type { Requests } from "../requests.ts";
import { Unlocked } from "../unlocked.ts";
import type { CommitOutcome, CommitPlan } from "../views.ts";
import { plannedCommit } from "./plan.ts";

/** The workspaces in which git is at work for us. */
const committing = new WeakSet<Core>();

export async function applyCommit(
  core: Core,
  { request, id, message }: Requests["applyCommit"],
): Promise<CommitOutcome | Unlocked<CommitOutcome>> {
  if (committing.has(core))
    throw new Fault("busy", "Another commit is under way.", "Wait for its hooks to end.");
  const { plan, to, gathered } = await plannedCommit(core, request);
  if (id !== undefined && id !== plan.id)
    throw stalePlan(
      `The lines or ${to.verb === "stage" ? "the index" : "the branch"} have changed since this was planned. Git was given nothing.`,
    );
  const missed = plan.blocked.length > 0 || plan.left.some(({ expected }) => !expected);
  if (plan.refusal || gathered.files.length === 0)
    return { result: plan.refusal || missed ? "refused" : "nothing", plan, notes: [] };

  const contents = new Map(gathered.files.map(({ path, after }) => [path, fileContent(core, after)]));
  committing.add(core);
  return new Unlocked(async (locked) => {
    try {
      const made =
        to.verb === "commit"
          ? await commitContents(to.place, to.head, contents, message ?? plan.message)
          : await stageContents(to.place, contents, gathered.entries);
      await locked(() => keep(core, plan, gathered.files));
      return { result: missed ? "partial" : "done", plan, notes: [], ...made };
    } finally {
      committing.delete(core);
    }
  });
}

/** It is the person's own staging or commit, so it keeps its hunks, even while an agent's command runs. */
async function keep(core: Core, { verb, thread }: CommitPlan, given: Offered[]): Promise<void> {
  const files = given.flatMap(({ path, unkept }) => (unkept.length > 0 ? { path, keep: unkept } : []));
  const subject = `what you ${verb === "stage" ? "staged" : "committed"} in git`;
  if (files.length > 0)
    core.commit({ entries: [{ kind: "action", verb: "keep", subject, thread: thread.id, files }] });
  // Git's work is done whatever comes of this, and the next capture reports a fault.
  await tryCapture(core);
}

function fileContent(core: Core, content: Content): FileContent | undefined {
  const target = targetOf(content);
  if (target.kind === "link") return { mode: MODES.link, bytes: encodeName(target.target) };
  const bytes = bytesOf(content, core.ledgers.sources.readBlob);
  return bytes && { mode: content.mode === "755" ? MODES.executable : MODES.file, bytes };
}
