import { type FSWatcher, watch } from "node:fs";
import type { Progress } from "../disk/scan.ts";
import { recover } from "../engine/acting/apply.ts";
import { recoverCommit } from "../engine/committing/intent.ts";
import type { Call } from "../engine/core/call.ts";
import { Core } from "../engine/core/core.ts";
import { cachesOf } from "../engine/core/feature.ts";
import { redacted, withTexts } from "../engine/core/redact.ts";
import { type Locked, Unlocked } from "../engine/core/unlocked.ts";
import { eventOf } from "../engine/reading/events.ts";
import { mendLoans } from "../engine/upkeep/check.ts";
import { eraseNewSecrets, eraseSecretsFurther } from "../engine/upkeep/erase-secrets.ts";
import { gcIfDue } from "../engine/upkeep/gc.ts";
import { mendJournal } from "../engine/upkeep/mend-journal.ts";
import { finishSweep } from "../engine/upkeep/prune.ts";
import { reportAhead } from "../engine/upkeep/report-ahead.ts";
import { saveFactsFurther } from "../engine/upkeep/save-facts.ts";
import { tryCapture } from "../engine/recording/capture.ts";
import { followsJobs, stopFollowingJobs } from "../engine/recording/evidence/left-running.ts";
import { Fault, faultData, systemCode } from "../fault.ts";
import type { Environment } from "../git/repository.ts";
import type { Recorded } from "../history/entry.ts";
import type { Places } from "../places.ts";
import { releaseClosedDatabases } from "../store/sqlite.ts";
import { Auditor } from "./auditor.ts";
import { answer, type Answers, callNamed, type Method, METHODS, type Requests } from "./calls.ts";
import { EXTENSIONS } from "./extensions.ts";
import type { WorkspaceEvent } from "./views.ts";

export interface CallOptions {
  /** Called during long work, such as the first capture. */
  onProgress?: (progress: Progress) => void;
  /** The environment in which git runs from now on. */
  env?: Environment;
  /** For a call on behalf of another process: the environment in which git runs for this call alone, and never for a capture. */
  clientEnv?: Environment;
}

/** A method's request can be left out when all of its fields can. */
export type Methods = {
  [M in keyof Answers]: object extends Requests[M]
    ? (request?: Requests[M], options?: CallOptions) => Promise<Answers[M]>
    : (request: Requests[M], options?: CallOptions) => Promise<Answers[M]>;
};

/** One project folder. Any number of processes, the daemon among them, can have it open at once. */
export interface Workspace extends Methods {
  readonly root: string;
  /** A method by its name, for input that comes from elsewhere. */
  call<M extends Method>(method: M, request: unknown, options?: CallOptions): Promise<Answers[M]>;
  call(method: string, request: unknown, options?: CallOptions): Promise<unknown>;
  /** Hears of everything that is recorded from now on, by this process or another. Returns the way to stop. */
  subscribe(listener: (event: WorkspaceEvent) => void): () => void;
  close(): Promise<void>;
}

/** Quiet time before new versions are packed. */
const TIDY_AFTER = 1500;
/** A tool call that has no other this soon after it may be its turn's last. */
const REPORT_AFTER = 200;
/** Lets another process finish its commit before this one looks. */
const NEWS_AFTER = 25;
/** How long closing goes on storing facts. The daemon has had idle time for that, and its successor may be waiting. */
const LAST_SAVING = { daemon: 500, library: 10_000 };

/** The fields in which an answer quotes stored texts. */
const QUOTING = new Set(["prompt", "command", "summary"]);

/**
 * One workspace alone: none of its calls reaches another. `isHookOnItsWay` is for a workspace in a thread of its own,
 * whose calls come from another.
 */
export async function openRoot(
  where: Places,
  root: string,
  isHookOnItsWay?: () => boolean,
): Promise<Workspace> {
  const core = await Core.open(where, root, EXTENSIONS);
  if (isHookOnItsWay) core.rightOfWay.isHookOnItsWay = isHookOnItsWay;
  const listeners = new Set<(event: WorkspaceEvent) => void>();
  let [tidying, saving, reporting, news]: (NodeJS.Timeout | undefined)[] = [];
  let storeWatch: FSWatcher | undefined;
  let closed = false;
  const unanswered = new Set<Promise<unknown>>();
  const auditor = new Auditor(core, () => tidyAfter(TIDY_AFTER));

  // Work that nobody waits for has nobody to fail to. Whatever stopped it stops the next call too, and is reported there.
  const unattended = (work: () => unknown): void =>
    void core.exclusive(() => closed || core.isDisplaced || work()).catch(() => {});
  // Long work goes on by a timer, so that calls get their turn between two slices.
  const after = (delay: number, work: () => unknown): NodeJS.Timeout =>
    setTimeout(() => unattended(work), delay).unref();
  const tidyAfter = (delay: number): void => {
    clearTimeout(tidying);
    tidying = after(delay, tidy);
  };
  const reportAfter = (delay: number): void => {
    clearTimeout(reporting);
    reporting = after(delay, () => core.rightOfWay.reading(() => reportAhead(core)));
  };
  const tidy = async (): Promise<void> => {
    core.ledgers.rest();
    core.env = core.ownEnv;
    if (core.store.blobs.pack()) tidyAfter(1);
    else {
      core.commit({});
      core.store.shrink();
      await recover(core);
      if (eraseSecretsFurther(core)) return tidyAfter(1);
      finishSweep(core);
      await gcIfDue(core);
      await saveFacts();
    }
  };
  const saveFacts = async (): Promise<void> => {
    clearTimeout(saving);
    if (await core.rightOfWay.reading(() => saveFactsFurther(core))) saving = after(1, saveFacts);
    else core.store.shrink();
    core.ledgers.rest();
  };

  const call = async (
    method: string,
    request: unknown,
    { onProgress = () => {}, env, clientEnv }: CallOptions = {},
  ): Promise<unknown> => {
    const declared = callNamed(method);
    const locked: Locked = (work) =>
      core.exclusive(async () => {
        if (core.isDisplaced)
          throw new Fault(
            "stale",
            `The store of ${root} has been moved or removed.`,
            "Open the workspace again.",
          );
        clearTimeout(tidying);
        core.ownEnv = env ?? core.ownEnv;
        [core.report, core.env] = [onProgress, clientEnv ?? core.ownEnv];
        try {
          await recover(core);
          await recoverCommit(core);
          return await work();
        } finally {
          tidyAfter(TIDY_AFTER);
          auditor.wake();
          if (method === "endCall") reportAfter(REPORT_AFTER);
        }
      });
    if (method === "check") await core.mending(mendJournal);
    // Those are the calls that an agent's hook waits for.
    const isHooks = declared.atToolCall || declared.openTo === "features";
    const clearing = isHooks ? [] : cachesOf(EXTENSIONS).flatMap((cache) => cache.recover(where, root) ?? []);
    if (clearing.length > 0) await Promise.allSettled(clearing);
    const run = declared.atToolCall ? answer : answerErasingSecrets;
    const answering = core.rightOfWay
      .inTurn(declared, locked, () => run(core, declared, request))
      .then((reply) => (reply instanceof Unlocked ? reply.rest(locked) : reply));
    unanswered.add(answering);
    return answering.finally(() => unanswered.delete(answering));
  };

  const announce = (entry: Recorded): void => {
    const event = listeners.size > 0 ? eventOf(core.history, entry) : undefined;
    // On a later tick, so that a listener that throws cannot break off a commit.
    if (event) for (const listener of listeners) process.nextTick(listener, event);
  };

  const workspace = {
    root,
    call,
    subscribe(listener: (event: WorkspaceEvent) => void) {
      listeners.add(listener);
      storeWatch ??= watch(core.store.folder, { persistent: false }, (_, name) => {
        if (name !== "store.db-wal") return;
        clearTimeout(news);
        news = after(NEWS_AFTER, () => {});
      }).on("error", () => {});
      return () => void listeners.delete(listener);
    },
    async close() {
      await Promise.allSettled(unanswered);
      for (const timer of [tidying, saving, reporting, news]) clearTimeout(timer);
      storeWatch?.close();
      if (closed) return;
      closed = true;
      try {
        await core.exclusive(async () => {
          if (!tidying || core.isDisplaced) return;
          await auditor.finish();
          if (followsJobs(core)) await tryCapture(core);
          while (core.store.blobs.pack());
          await tidy();
          while (eraseSecretsFurther(core));
          const deadline = performance.now() + (isHookOnItsWay ? LAST_SAVING.daemon : LAST_SAVING.library);
          while (performance.now() < deadline && saveFactsFurther(core)) core.ledgers.rest();
        });
      } catch (error) {
        // Tidying can wait for whoever opens the workspace next, and whatever stopped it is reported there.
        if (!(error instanceof Fault)) throw error;
      } finally {
        stopFollowingJobs(core);
        core.close();
        await releaseClosedDatabases();
      }
    },
  };
  try {
    await core.exclusive(() => {
      mendLoans(core);
      for (const feature of core.features) feature.opened?.(core);
    });
  } catch (error) {
    // Damage fails each call instead, so that `check` can still be called to mend it.
    if (faultData(error).code !== "damaged-store") {
      core.close();
      throw error;
    }
  }
  core.listeners.add(announce);
  return { ...methodsOver(METHODS, call), ...workspace };
}

/** A secret can have turned up since the last call, or turn up in this one's capture. */
async function answerErasingSecrets(core: Core, call: Call, request: unknown): Promise<unknown> {
  const erase = (): boolean => {
    try {
      return eraseNewSecrets(core);
    } catch (error) {
      // A store that is full or damaged must still answer, and the work stays owed.
      if (error instanceof Fault || systemCode(error)) return false;
      throw error;
    }
  };
  erase();
  const reply = await answer(core, call, request);
  if (reply instanceof Unlocked || !erase()) return reply;
  return withTexts(reply, (text) => redacted(core, text), QUOTING);
}

/** One function for each method, all going through `call`. */
export function methodsOver(
  names: readonly string[],
  call: (method: string, request: unknown, options?: CallOptions) => Promise<unknown>,
): Methods {
  const entries = names.map((method) => [
    method,
    (request: unknown, options?: CallOptions) => call(method, request, options),
  ]);
  return Object.fromEntries(entries);
}
