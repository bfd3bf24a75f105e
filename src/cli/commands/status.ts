import type { Command } from "commander";
import { forkWords } from "../../api/words.ts";
import type { Status, ThreadStatus } from "../../engine/views.ts";
import { approvalsOf } from "../approve.ts";
import { Session } from "../session.ts";
import { leftRows } from "../show-files.ts";
import { ago, brief, counts, paint, plain, plural } from "../style.ts";

export function status(program: Command): void {
  program
    .command("status")
    .description("say whether capture is on, and what each thread has pending")
    .action(async (_, command: Command) => {
      const session = new Session(command);
      const answer = await session.call("status", {});
      const daemon = session.json ? { pid: (await session.client.about()).pid } : undefined;
      const proposals = await approvalsOf(session.client)("list", {});
      const waiting = proposals.filter(
        ({ root, state }) => root === answer.root && state === "waiting",
      ).length;
      const remark = `Waiting for approval: ${plural(waiting, "call")}. See \`keepundo approvals\`.`;
      session.answer({ ...answer, daemon, waiting }, () => [
        ...statusRows(answer),
        ...(waiting > 0 ? [paint("yellow", remark)] : []),
      ]);
    });
}

export function statusRows({ root, capture, threads, checkpoints, gaps, configProblem }: Status): string[] {
  const width = threads.reduce((widest, { name }) => Math.max(widest, plain(name).length), 0);
  const next = threads.some(({ pending }) => pending.files > 0)
    ? "Review with `keepundo diff`, then `keepundo keep` or `keepundo undo`."
    : threads.length > 0
      ? ""
      : "Attach your agents with `keepundo setup`, or record any command with `keepundo run -- COMMAND`.";
  return [
    `${paint("bold", plain(root))}  ${capture.on ? paint("green", "capture is on") : paint("red", "capture is off")}`,
    ...(capture.on ? [] : [`${plain(capture.reason ?? "")} ${plain(capture.hint ?? "")}`]),
    ...(configProblem ? [paint("yellow", plain(configProblem))] : []),
    ...gaps.map(({ at, reason }) => paint("yellow", `Not recorded (${ago(at)}): ${plain(reason)}`)),
    ...(threads.length > 0 ? threads.flatMap((thread) => threadRows(thread, width)) : ["No threads yet."]),
    ...(checkpoints.length > 0
      ? [`Checkpoints: ${checkpoints.map(({ name, at }) => `${plain(name)} (${ago(at)})`).join(", ")}`]
      : []),
    ...(capture.on && next ? [paint("dim", next)] : []),
  ];
}

function threadRows(
  { name, turns, running, prompt, startedAt, pending, parked, damaged, gaps, shelf, fork }: ThreadStatus,
  width: number,
): string[] {
  const facts = [
    plural(turns, "turn"),
    pending.files > 0 ? `${plural(pending.files, "file")} pending ${counts(pending)}` : "nothing pending",
    ...(parked > 0 ? [`${plural(parked, "file")} parked by git`] : []),
  ];
  const when = running ? "running" : startedAt && ago(startedAt);
  const latest = [when, brief(prompt, 40)].filter(Boolean).join(": ");
  return [
    `  ${paint("cyan", plain(name).padEnd(width))}  ${facts.join(", ")}${latest && `  ${paint("dim", latest)}`}`,
    ...(fork ? [paint("dim", `    ${plain(forkWords(fork))}${shelf ? `; ${shelf}` : ""}`)] : []),
    ...(fork?.resume && !shelf ? [`    Go on in it with: ${plain(fork.resume)}`] : []),
    ...leftRows(damaged).map((row) => paint("red", `  ${row}`)),
    ...gaps.map((gap) => paint("yellow", `    Turn ${turns} is not protected. ${plain(gap)}`)),
  ];
}
