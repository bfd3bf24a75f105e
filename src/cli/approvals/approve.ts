import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import {
  type Answered,
  type ApprovalCall,
  type Proposal,
  REACTION_MS,
  type Response,
} from "../../api/approvals.ts";
import type { Client } from "../../api/client.ts";
import { Fault } from "../../fault.ts";
import { platform } from "../../platform/index.ts";
import { shellEnvironment } from "../../programs.ts";
import { confirmed } from "../ask.ts";
import { proposalRows } from "./show.ts";
import { brief } from "../style.ts";

const CTRL_C = "\x03";

export function approvalsOf(client: Client): ApprovalCall {
  return (name, request) => client.post(`/approvals/${name}`, request);
}

export function answeredRow({ id, title, result }: Answered): string {
  const what = `${id}: ${brief(title, 100)}`;
  if (result === "written")
    return `Wrote your version of ${what}. It is pending review, and the agent has been told.`;
  if (result === "on-retry")
    return `Approved ${what}. It had gone unanswered: tell the agent to try again, and it goes through once.`;
  return `${result === "approved" ? "Approved" : "Denied"} ${what}`;
}

/** Opens a proposed file's text in the user's editor, and gives what they saved. */
export function editedByUser(path: string, content: string): string {
  const editor = process.env.VISUAL || process.env.EDITOR || platform.desktop.editor;
  const folder = mkdtempSync(join(tmpdir(), "keepundo-"));
  // The agent chose the name, and it goes through a shell.
  const file = join(folder, basename(path).replace(/[^\w.-]/g, "_"));
  try {
    writeFileSync(file, content);
    const word = platform.programs.shellWord(file);
    if (
      spawnSync(`${editor} ${word}`, { shell: true, env: shellEnvironment(), stdio: "inherit" }).status === 0
    )
      return readFileSync(file, "utf8");
    throw new Fault("failed", `${editor} failed, so nothing was approved.`, "Set EDITOR to your editor.");
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/**
 * Puts one proposal to the person at the terminal. Abort `signal` when it has been answered elsewhere.
 * Ctrl+C or Esc leaves it unanswered, and gives `interrupted`.
 */
export async function askAbout(
  client: Client,
  id: string,
  signal?: AbortSignal,
): Promise<Answered | "interrupted" | undefined> {
  const call = approvalsOf(client);
  const [proposal] = await call("list", { id, content: true });
  if (!proposal) return undefined;
  const { isCancel, select, text } = await import("@clack/prompts");
  process.stdout.write(`${proposalRows(proposal, true).join("\n")}\n`);
  if ((await dropKeys()) === "interrupted") return "interrupted";
  if (signal?.aborted) return undefined;
  const editable = proposal.files.some(({ content }) => content !== undefined);
  const options = [
    { value: "accept", label: "Accept" },
    ...(proposal.grantable ? [{ value: "thread", label: "Allow for this thread" }] : []),
    ...(editable ? [{ value: "edit", label: "Edit it first" }] : []),
    { value: "skip", label: "Skip" },
  ];
  const initialValue = proposal.alone && proposal.kind !== "write" ? "skip" : "accept";
  const choice = await select({ message: "Go ahead?", options, initialValue, signal });
  const why =
    choice === "skip" ? await text({ message: "Why? The agent is told (optional)", signal }) : undefined;
  if (signal?.aborted) return undefined;
  if (isCancel(choice) || isCancel(why)) return "interrupted";
  const response: Response = {
    id: proposal.id,
    accept: choice !== "skip",
    forThread: choice === "thread",
    why: why || undefined,
  };
  if (choice === "edit")
    response.files = proposal.files.map(({ path, content }) => ({
      path,
      content: content && editedByUser(path, content),
    }));
  return call("answer", response);
}

/** Shows proposals to the person at the terminal, and asks one question about them all. */
export async function confirmedAll(proposals: Proposal[]): Promise<boolean> {
  const rows = proposals.flatMap((each) => [...proposalRows(each, proposals.length === 1), ""]);
  process.stdout.write(`${rows.join("\n")}\n`);
  const question = proposals.length === 1 ? "Approve this?" : `Approve these ${proposals.length}?`;
  return (await dropKeys()) === "quiet" && confirmed(question, true);
}

/** Keys that were typed ahead, or for the question before, answer nothing. Lasts until none has come for a moment. */
function dropKeys(): Promise<"quiet" | "interrupted"> {
  const { stdin } = process;
  return new Promise((resolve) => {
    const end = (how: "quiet" | "interrupted"): void => {
      clearTimeout(quiet);
      stdin.off("data", drop).setRawMode(false).pause();
      resolve(how);
    };
    const quiet = setTimeout(end, REACTION_MS, "quiet");
    const drop = (keys: Buffer | string): unknown =>
      keys.includes(CTRL_C) ? end("interrupted") : quiet.refresh();
    stdin.setRawMode(true).on("data", drop).resume();
  });
}
