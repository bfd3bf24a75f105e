import { existsSync, statfsSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Command } from "commander";
import type { AgentHealth } from "../../agents/doctor.ts";
import type { Status } from "../../library/views.ts";
import { Fault, faultData } from "../../fault.ts";
import { daemonLog, places } from "../../places.ts";
import { ago, plural } from "../../text.ts";
import { EXIT, Session } from "../session.ts";
import { paint, plain } from "../style.ts";

/** A `note` is worth knowing, but nothing is broken. */
interface CheckResult {
  subject: string;
  state: "ok" | "note" | "fault";
  message: string;
  fix?: string;
}

const DAEMON_SECONDS = 10;
const LOW_SPACE = 200 * 2 ** 20;

export function doctor(program: Command): void {
  program
    .command("doctor")
    .description("check the agents' hooks, the daemon, the store and the watcher")
    .option("--self-test", "record, undo and redo awkward changes in a temporary folder instead")
    .action(async (options: { selfTest?: true }, command: Command) => {
      if (options.selfTest) return (await import("../self-test/run.ts")).selfTest(new Session(command));
      const { checkAgents } = await import("../../agents/doctor.ts");
      const session = new Session(command);
      const daemon = await found("daemon", () => daemonFindings(session));
      const alive = daemon.every(({ state }) => state === "ok");
      const findings = [
        ...(await found("agents", async () => agentFindings(await checkAgents(places())))),
        ...daemon,
        ...(alive ? await found("store", () => workspaceFindings(session)) : []),
        ...spaceFindings(),
        ...(await found("container", () => containerFindings(session))),
      ];
      const faults = findings.filter(({ state }) => state === "fault").length;
      session.answer({ ok: faults === 0, findings }, () => [
        ...findingRows(findings),
        faults > 0 ? `${plural(faults, "fault")} found.` : "No faults found.",
      ]);
      if (faults > 0) process.exitCode = EXIT.failed;
      // The call to a daemon that hangs is still open.
      if (!alive) process.stdout.write("", () => process.exit());
    });
}

/** A check that cannot be made is a fault like any other, and the rest go on. */
async function found(subject: string, check: () => Promise<CheckResult[]>): Promise<CheckResult[]> {
  try {
    return await check();
  } catch (error) {
    const { message, hint } = faultData(error);
    return [{ subject, state: "fault", message, fix: hint }];
  }
}

async function daemonFindings({ client }: Session): Promise<CheckResult[]> {
  const about = await Promise.race([client.about(), sleep(DAEMON_SECONDS * 1000, undefined, { ref: false })]);
  if (about) return [{ subject: "daemon", state: "ok", message: `running as process ${about.pid}` }];
  const hint = `End the process that runs keepundo's daemon.js; the next hook starts another. Its log is ${daemonLog(places())}.`;
  throw new Fault("no-daemon", `no answer within ${DAEMON_SECONDS} seconds`, hint);
}

function agentFindings(agents: AgentHealth[]): CheckResult[] {
  if (agents.length === 0) {
    const fix = "Name yours to `keepundo setup`, or record it with `keepundo run -- COMMAND`.";
    return [{ subject: "agents", state: "note", message: "none found", fix }];
  }
  // To leave one agent out is a choice. To have set up none is not.
  const unattached = agents.some(({ attached }) => attached) ? "note" : "fault";
  return agents.flatMap(({ agent, title: subject, attached, obstacles, lastHeard }): CheckResult[] => {
    if (obstacles.length > 0)
      return obstacles.map(({ problem, fix }) => ({ subject, state: "fault", message: problem, fix }));
    if (!attached)
      return [{ subject, state: unattached, message: "not set up", fix: `Run \`keepundo setup ${agent}\`.` }];
    const message = `hooks reach the daemon; ${lastHeard ? `last event ${ago(lastHeard)}` : "no event yet"}`;
    return [
      { subject, state: "ok", message, fix: lastHeard ? undefined : "Start it anew and send a prompt." },
    ];
  });
}

async function workspaceFindings(session: Session): Promise<CheckResult[]> {
  const status = await session.call("status", {});
  const { root, capture, threads, gaps } = status;
  const missed = [...gaps.map(({ reason }) => reason), ...threads.slice(0, 1).flatMap(({ gaps }) => gaps)];
  const { ok, versions, lost, faults } = await session.call("check", {});
  return [
    capture.on
      ? { subject: "capture", state: "ok", message: `on in ${root}` }
      : { subject: "capture", state: "note", message: `off. ${capture.reason}`, fix: capture.hint },
    ...(capture.on ? missed : []).map((reason): CheckResult => ({
      subject: "capture",
      state: "note",
      message: `a recent gap: ${reason}`,
    })),
    ok
      ? { subject: "store", state: "ok", message: `${plural(versions, "file version")}, all readable` }
      : {
          subject: "store",
          state: "fault",
          message: faults[0] ?? `versions of ${plural(lost.length, "file")} cannot be restored`,
          fix: `\`keepundo check\` lists them. To start afresh, move ${status.store.folder} away.`,
        },
    watcherFinding(status),
  ];
}

function watcherFinding({ capture: { scanning } }: Status): CheckResult {
  const subject = "watcher";
  if (!scanning) return { subject, state: "ok", message: "no limit has been reached" };
  const message = `every capture scans all files, which is safe but slower: ${scanning}`;
  const limit = /fs\.inotify\.\w+/.exec(scanning)?.[0];
  if (!limit) return { subject, state: "note", message };
  const value = limit.endsWith("watches") ? 524_288 : 1024;
  return {
    subject,
    state: "fault",
    message,
    fix: `Run \`sudo sysctl ${limit}=${value}\`, then \`keepundo stop\`.`,
  };
}

async function containerFindings({ folder }: Session): Promise<CheckResult[]> {
  const { containerNotes } = await import("../../agents/containers.ts");
  return containerNotes(places(), folder, process.env).map(({ subject, problem, fix }) => ({
    subject,
    state: "note",
    message: problem,
    fix,
  }));
}

function spaceFindings(): CheckResult[] {
  const { data } = places();
  if (!existsSync(data)) return [];
  const { bavail, bsize } = statfsSync(data);
  if (bavail * bsize >= LOW_SPACE) return [];
  const message = `only ${Math.floor((bavail * bsize) / 2 ** 20)} MB are free under ${data}`;
  return [
    { subject: "disk", state: "fault", message, fix: "Free some space: nothing is recorded on a full disk." },
  ];
}

function findingRows(findings: CheckResult[]): string[] {
  const width = Math.max(...findings.map(({ subject }) => subject.length));
  const marks = { ok: paint("green", "ok   "), note: paint("yellow", "note "), fault: paint("red", "fault") };
  return findings.flatMap(({ subject, state, message, fix }) => [
    `${marks[state]}  ${subject.padEnd(width)}  ${plain(message)}`,
    ...(fix ? [`${" ".repeat(width + 9)}${paint("dim", plain(fix))}`] : []),
  ]);
}
