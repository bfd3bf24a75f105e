import { z } from "zod";
import { always, declareCall, type RequestOf } from "../../engine/core/call.ts";
import type { Core } from "../../engine/core/core.ts";
import { tryCapture, QUICK } from "../../engine/recording/capture.ts";
import { Fault } from "../../fault.ts";
import { findThreads } from "../../history/group.ts";
import { membersOf } from "../../history/history.ts";
import { threadNameOf } from "../../history/lookup.ts";
import { isAlive } from "../../programs.ts";
import { findingsOf } from "./findings.ts";
import { type CritiqueRecord, ends, label, record, scope } from "./requests.ts";
import type { Critiques, CritiqueView, PassedOn } from "./views.ts";

// Critiques are notes, not history: a model can give another.

/** What is known of each without reading it. */
type Listed = Pick<CritiqueRecord, "id" | "kind" | "subject" | "thread"> & { branch?: string };

const INDEX = "critiques";
const MAX_KEPT = 20;

/**
 * A new one replaces the thread's last opinion, or the last review of that subject. A review that gave something stays
 * until another has. False if it has been cleared meanwhile.
 */
export const putCritique = declareCall({
  request: z.object({ record, isNew: z.boolean().optional() }),
  openTo: "features",
  run(core, { record, isNew }): boolean {
    const { id, kind, subject, thread, branch } = record;
    const old = listed(core);
    if (!isNew && !old.some((each) => each.id === id)) return false;
    const stays = (each: Listed): boolean => {
      if (each.id === id || each.kind !== kind) return true;
      if (kind === "opinion") return each.thread !== thread;
      return each.subject !== subject || (!hasResult(record) && hasResult(recordOf(core, each)));
    };
    const entry = { id, kind, subject, thread, branch: branch?.pull ?? branch?.head };
    const index = isNew ? [entry, ...old.filter(stays)].slice(0, MAX_KEPT) : old.filter(stays);
    core.commit({ notes: { ...keeping(old, index), [`critique ${id}`]: record } });
    return true;
  },
});

/** Notes where parts of a finished critique have gone, so that none goes there twice. */
export const markPassedOn = declareCall({
  request: z.object({
    id: label,
    findings: z.array(z.int()),
    summary: z.boolean().optional(),
    /** The id of the thread that got them. Without it, the pull request did. */
    thread: label.optional(),
  }),
  openTo: "features",
  run(core, { id, findings, summary, thread }): void {
    const record = recordOf(core, { id });
    if (!record) return;
    const marked = <T extends PassedOn>(part: T): T =>
      thread === undefined
        ? { ...part, posted: true }
        : { ...part, sentTo: [...(part.sentTo ?? []), thread] };
    const note = {
      ...(summary ? marked(record) : record),
      findings: record.findings.map((each, index) => (findings.includes(index + 1) ? marked(each) : each)),
    };
    core.commit({ notes: { [`critique ${id}`]: note }, durable: true });
  },
});

/** Gives the ids of those that it has removed. */
export const clearCritiques = declareCall({
  request: z.object({ thread: scope.thread, id: label.optional() }),
  openTo: "features",
  run(core, request): string[] {
    const [old, gone] = [listed(core), asked(core, request).map(({ id }) => id)];
    const index = old.filter(({ id }) => !gone.includes(id));
    core.commit({ notes: keeping(old, index) });
    return gone;
  },
});

/**
 * Model reviews and second opinions, with each finding where its lines are now.
 * Those of a thread, of a branch or pull request by its name, or the one with an id. With none of these, all.
 */
export const critiques = declareCall({
  request: z.object({
    ...scope,
    branch: label.optional(),
    kind: record.shape.kind.optional(),
    /** The comparison in which to place a branch's findings. */
    ends: ends.optional(),
    id: label.optional(),
  }),
  openTo: "page",
  isRepeatable: always,
  async run(core, request): Promise<Critiques> {
    const records = asked(core, request).flatMap((each) => recordOf(core, each) ?? []);
    if (records.some(({ branch, prints }) => !branch && prints.length > 0)) await tryCapture(core, QUICK);
    const views: CritiqueView[] = [];
    for (const record of records) {
      const { host, prints: _, thread: threadId, ...shown } = record;
      const thread = core.history.threads.get(threadId ?? "");
      const died = host !== undefined && !isAlive(host);
      const problems = [
        ...record.problems,
        ...(died ? [{ message: "keepundo's daemon died before it was over." }] : []),
      ];
      views.push({
        ...shown,
        thread: thread && threadNameOf(thread),
        state:
          host !== undefined && !died
            ? "running"
            : problems.length === 0
              ? "done"
              : gaveSomething(record)
                ? "partial"
                : "failed",
        problems,
        findings: await findingsOf(core, record, request),
      });
    }
    return { inline: core.settings.critic.inline, critiques: views };
  },
});

function asked(core: Core, { id, kind, thread, branch }: RequestOf<typeof critiques>): Listed[] {
  const owners = thread === undefined ? undefined : membersOf(findThreads(core.history, thread));
  const found = listed(core).filter(
    (each) =>
      (id ?? each.id) === each.id &&
      (kind ?? each.kind) === each.kind &&
      (owners?.some((owner) => owner.id === each.thread) ?? true) &&
      (branch ?? each.branch) === each.branch,
  );
  if (id === undefined || found.length > 0) return found;
  throw new Fault("unknown-critique", `There is no review ${id}.`, "`keepundo review --show` lists them.");
}

function recordOf({ store }: Core, { id }: Pick<Listed, "id">): CritiqueRecord | undefined {
  return store.note<CritiqueRecord>(`critique ${id}`);
}

function gaveSomething({ findings, summary }: CritiqueRecord): boolean {
  return findings.length > 0 || summary !== "";
}

function hasResult(record: CritiqueRecord | undefined): boolean {
  return (
    record !== undefined &&
    record.host === undefined &&
    (record.problems.length === 0 || gaveSomething(record))
  );
}

function listed({ store }: Core): Listed[] {
  return store.note<Listed[]>(INDEX) ?? [];
}

/** The notes to write so that only `index` is left. */
function keeping(old: Listed[], index: Listed[]): Record<string, unknown> {
  const dropped = old.filter((each) => !index.includes(each)).map(({ id }) => [`critique ${id}`, undefined]);
  return { ...Object.fromEntries(dropped), [INDEX]: index.length > 0 ? index : undefined };
}
