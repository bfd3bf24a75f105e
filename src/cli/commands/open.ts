import { hostname } from "node:os";
import { type Command, InvalidArgumentError } from "commander";
import type { Opened } from "../../api/page.ts";
import { printedWord } from "../../printed-word.ts";
import { showInBrowser } from "../browser.ts";
import { threadOption, type ThreadOption } from "../options.ts";
import { Session } from "../session.ts";
import { paint, plain } from "../style.ts";

export interface OpenOptions extends ThreadOption {
  open: boolean;
  port?: number;
  /** A branch or a pull request to show in place of a thread. */
  branch?: { head?: string; base?: string; pull?: string };
}

export function open(program: Command): void {
  withOpening(program.command("open"))
    .description("open the review page; `keepundo` alone does the same")
    .addOption(threadOption("review only this thread (default: all pending work)"))
    .option("--port <n>", "serve the page on this port, and print the ssh line that forwards it", portNumber)
    .action(async (options: OpenOptions, command: Command) => {
      const session = new Session(command);
      const { url, rows } = await openPage(session, session.folder, options);
      session.answer({ url }, () => rows);
    });
}

export function withOpening(command: Command): Command {
  return command.option("--no-open", "print the page's address without starting a browser");
}

export async function openPage(
  { client }: Session,
  folder: string,
  { thread, branch, port, open: wanted }: OpenOptions,
): Promise<{ url: string; rows: string[] }> {
  const { url, onceUrl } = await client.post<Opened>("/daemon/open", {
    folder,
    thread,
    branch,
    port,
    env: process.env,
  });
  const shown = wanted && (await showInBrowser(onceUrl));
  const lead = shown
    ? "The review page is open in your browser:"
    : "Open the review page in a browser on this machine:";
  const forwarding = [
    "From another machine, run this there first:",
    `  ${paint("cyan", plain(sshLine(url)))}`,
  ];
  const isRemote = port !== undefined || (!shown && process.env.SSH_CONNECTION !== undefined);
  return { url, rows: [lead, `  ${paint("cyan", url)}`, ...(isRemote ? forwarding : [])] };
}

/** The page answers only at its own address, so the port is the same at both ends. */
function sshLine(url: string): string {
  const { host, port } = new URL(url);
  const [, , address = hostname(), sshPort = "22"] = process.env.SSH_CONNECTION?.split(" ") ?? [];
  const user = process.env.USER ?? process.env.USERNAME;
  const target = printedWord(user ? `${user}@${address}` : address);
  return `ssh -N -L ${port}:${host}${sshPort === "22" ? "" : ` -p ${sshPort}`} ${target}`;
}

function portNumber(text: string): number {
  if (/^\d{4,5}$/.test(text) && Number(text) >= 1024 && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError("It must be a number from 1024 to 65535.");
}
