import { z } from "zod";
import { Fault } from "../../fault.ts";
import type { TurnEntry } from "../../history/entry.ts";
import { ownTurn, type Turn, type Window } from "../../history/history.ts";
import { findThread, findTurn } from "../../history/lookup.ts";
import type { Core } from "../core/core.ts";
import * as field from "../views/fields.ts";
import { redacted } from "../core/redact.ts";
import { storedCommand, storedPrompt } from "../core/stored-text.ts";
import { expectIn, openIn, settle } from "../core/windows.ts";
import { auditOwedBy, beginAudit, edgeBasis } from "./audit.ts";
import { tryCapture } from "./capture.ts";
import { startCountdown } from "./countdowns.ts";
import { ending, gaps, reasonOf } from "./gaps.ts";
import { headSeen } from "./git-watch.ts";
import { NO_PRECAUTIONS, storeEndangered, warning } from "./ignored.ts";
import { ensureThread, threadOf } from "./threads.ts";

/** The id of the window in which a script goes on after the agent that it ran. */
const AFTER_THE_AGENT = "after the agent";

/** The ids of calls that run on past the edge of a turn, as a subagent's may. Other open calls are lost. */
const running = z.array(field.name).optional();

export const turnBeginning = z.object({
  thread: field.owner.optional(),
  prompt: z.string().optional(),
  /** The agent's own id for the prompt. A repeated one is ignored. */
  key: field.name.optional(),
  /** Tool calls will be reported, so the time between them is the person's. The default for an agent's conversation. */
  calls: z.boolean().optional(),
  /** The command that makes up the whole turn, the folder that it runs in, and the process that waits for it. */
  run: z
    .object({
      command: z.string(),
      cwd: z.string().optional(),
      pid: z.int().positive(),
      terminal: z.boolean(),
    })
    .optional(),
  /** The thread of the `run` under which this agent was started. The conversation takes it over. */
  under: field.name.optional(),
  /** The process that hosts the agent. The turn does not outlive it. */
  host: z.int().positive().optional(),
  running,
});

export const turnEnding = z.object({
  thread: field.owner.optional(),
  exitCode: z.int().optional(),
  /** The command of a `run` that is not on a terminal. If an agent's hooks ended the turn, it owns what followed. */
  script: z.string().optional(),
  running,
  /** For a turn that was begun without one. */
  prompt: z.string().optional(),
});

export async function beginTurn(core: Core, request: z.output<typeof turnBeginning>): Promise<Turn> {
  const { thread: owner, key, run } = request;
  const thread = ensureThread(core, owner, programOf(run?.command), request.under);
  const last = ownTurn(thread);
  if (last && key !== undefined && last.entry.key === key) return last;

  // The hooks of an agent under `run` replace its window. Any other window that is still open has lost its end.
  const isRun = ({ entry }: Window): boolean => entry.kind === "turn" && thread.id === request.under;
  const [takenOver, lost] = [
    openIn(core.history, thread).filter(isRun),
    openIn(core.history, thread).filter((window) => !isRun(window) && !runsOn(window, request.running)),
  ];
  if (lost.length > 0) core.commit({ entries: lost.map((window) => settle(window, "lost", true)) });
  const betweenTurns = [...core.history.open].every((window) => window.turn.thread === thread);
  const calls = request.calls ?? typeof owner === "object";
  const basis = edgeBasis(core, thread, calls && !run && request.host === undefined);
  const fault = await tryCapture(core, { basis, betweenTurns, chosen: typeof owner !== "object" });
  const { unstored, successors } =
    run && !fault ? await storeEndangered(core, run.cwd ?? core.root, run) : NO_PRECAUTIONS;

  for (const feature of core.features) feature.turnBegins?.(core, thread);
  const command = run && storedCommand(core, run.command);
  const entry: TurnEntry = {
    kind: "turn",
    thread: thread.id,
    prompt: storedPrompt(redacted(core, request.prompt ?? command ?? "")),
    key,
    host: request.host,
    head: headSeen(core),
    window: calls ? undefined : { command, pid: run?.pid, ...(run?.terminal && { terminal: true }) },
    unprotected: fault && reasonOf(fault),
    ...(takenOver.length > 0 && last?.paths.size === 0 && { replaces: true }),
  };
  const entries = [...takenOver.map((window) => settle(window, window.outcome ?? "done")), entry];
  core.commit({ entries, notes: fault ? {} : auditOwedBy(core, core.history.seq + entries.length) });
  if (!fault) beginAudit(core);
  const turn = findTurn(thread, thread.turns.length);
  for (const window of turn.windows) expectIn(window, successors);
  if (unstored.length > 0) core.commit({ entries: [warning([turn.entry.seq], unstored)] });
  return turn;
}

export async function endTurn(
  core: Core,
  { thread: owner, exitCode, script, prompt, running: spared }: z.output<typeof turnEnding>,
): Promise<Turn> {
  const { history } = core;
  const running = [...history.threads.values()].findLast((each) => ownTurn(each) && !ownTurn(each)?.end);
  const thread =
    typeof owner === "object" ? threadOf(history, owner) : owner ? findThread(history, owner) : running;
  const turn = thread && ownTurn(thread);
  if (!thread || !turn)
    throw new Fault("unknown-turn", "No turn has been started.", "Start one with `keepundo turn start`.");
  if (turn.end && script !== undefined) {
    core.commit({
      entries: [
        {
          kind: "call",
          thread: thread.id,
          id: AFTER_THE_AGENT,
          tool: "run",
          command: storedCommand(core, script),
        },
      ],
    });
  }
  if (turn.end && openIn(core.history, thread).length === 0) return turn;

  const calls = openIn(core.history, thread).filter(
    (window) => !endsWithTurn(window) && !runsOn(window, spared),
  );
  if (calls.length > 0) core.commit({ entries: calls.map((window) => settle(window, "lost", true)) });
  const fault = await tryCapture(core, { basis: edgeBasis(core, thread, turn.entry.host === undefined) });
  const whole = openIn(core.history, thread).filter(endsWithTurn);
  if (!fault) startCountdown(core, turn);
  const ends = whole.map((window) => ending(window, window.outcome ?? "done", fault));
  core.commit({
    entries: [
      ...ends,
      ...core.features.flatMap((feature) => feature.turnEnds?.(core, thread) ?? []),
      ...gaps(thread, fault),
      {
        kind: "turn-end",
        thread: thread.id,
        exitCode,
        head: headSeen(core),
        prompt: prompt && storedPrompt(redacted(core, prompt)),
      },
    ],
  });
  if (!fault) beginAudit(core);
  return turn;
}

function endsWithTurn({ entry }: Window): boolean {
  return entry.kind === "turn" || entry.id === AFTER_THE_AGENT;
}

function runsOn({ entry, outcome }: Window, ids: string[] = []): boolean {
  return entry.kind === "call" && outcome === undefined && ids.includes(entry.id);
}

export function programOf(command: string | undefined): string {
  return /^['"]?(?:\S*[/\\])?([\w-]{1,24})/.exec(command ?? "")?.[1] ?? "thread";
}
