import { execFile } from "node:child_process";
import { basename } from "node:path";
import { platform } from "../../platform/index.ts";
import type { Proposal } from "./views.ts";
import { findProgram } from "../../programs.ts";

/** Tells the desktop that a call waits. Notifications are kept and shown on lock screens, so the call is not quoted. */
export function notifyDesktop({ id, agent, root, kind }: Proposal): void {
  const title = `${agent} waits for your approval`;
  const what = { command: "A command", write: "An edit", read: "A read", other: "A call" }[kind];
  const body = `${what} in ${basename(root).replace(/[^\p{L}\p{N} ._-]/gu, "?")}. See it with: keepundo approvals ${id}`;
  const { command, env } = platform.desktop.notifier(title, body);
  const [name, ...words] = command;
  const program = findProgram(name, process.env, root);
  if (!program) return;
  execFile(
    program,
    words,
    { env: { ...process.env, ...env }, timeout: 15_000, windowsHide: true },
    (error) => {
      if (error) console.error(`No desktop notification: ${error.message}`);
    },
  ).unref();
}
