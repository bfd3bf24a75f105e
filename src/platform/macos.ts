import { execFile, execFileSync } from "node:child_process";
import { ifReadable, systemCode } from "../fault.ts";
import type { Platform } from "./platform.ts";
import { lineageIn, processTable } from "./shared.ts";
import * as unix from "./unix.ts";

const NOTIFY = [
  "on run argv",
  "display notification (item 2 of argv) with title (item 1 of argv)",
  "end run",
];

export const macos: Platform = {
  processes: {
    ...unix.processes,
    endTree(pid, signal) {
      try {
        unix.processes.endTree(pid, signal);
      } catch (error) {
        // This is how macOS says that only zombies are left in a group.
        if (systemCode(error) !== "EPERM") throw error;
      }
    },
    isLookupSlow: true,
    lineage(pid) {
      const table = processTable(ps("-A", "-o", "pid=", "-o", "ppid=", "-o", "comm="));
      return lineageIn((each) => table.get(each), pid);
    },
    invocation(pid) {
      const [terminal, ...words] = ps("-ww", "-o", "tty=", "-o", "args=", "-p", `${pid}`).split(/\s+/);
      return terminal
        ? { words, isSplitAtSpaces: true, onTerminal: unix.TERMINAL.test(terminal) }
        : undefined;
    },
    isZombie: (pid) => ps("-o", "state=", "-p", `${pid}`).startsWith("Z"),
  },
  programs: {
    ...unix.programs,
    userSettings: (_, home) => `${home}/Library/Application Support`,
    managedSettings: (names) => `/Library/Application Support/${names.elsewhere}`,
  },
  files: {
    ...unix.files,
    foldsCase: true,
    // The space in "Application Support" breaks many builds.
    worktrees: (home) => `${home}/.keepundo/worktrees`,
    copyAttributes: (pairs) => unix.copyWithCp(["-p"], pairs),
    writersOf: async (files) => unix.writersAmong(await openFiles(), files),
  },
  watching: {
    reach: "tree",
    isProved: false,
    separator: "/",
    refusal: () => undefined,
    // FSEvents drops events and delivers them late under load, and libuv hides the flags that say so.
    burst: () => 500,
    // libuv lets FSEvents hold events back for this long, so the barrier may take as much.
    worthFrom: 50,
    clockLag: 0,
    sharesStream: true,
  },
  socket: unix.socket,
  desktop: {
    editor: "vi",
    pager: "less",
    opener: () => ["open"],
    notifier: (title, body) => ({
      command: ["osascript", ...NOTIFY.flatMap((line) => ["-e", line]), title, body],
      env: {},
    }),
  },
};

/** Empty if no such process is there. */
function ps(...args: string[]): string {
  const options = { encoding: "utf8", timeout: 2000, maxBuffer: 2 ** 28, stdio: "pipe" } as const;
  return ifReadable(() => execFileSync("/bin/ps", args, options).trim()) ?? "";
}

/** lsof prints one field a line, after a letter: a process's `p` and `c`, then `a`, `D` and `i` for each of its files. */
async function openFiles(): Promise<unix.OpenFile[]> {
  const options = { env: { PATH: "/usr/sbin:/usr/bin" }, timeout: 10_000, maxBuffer: 2 ** 28 };
  // It fails if it could not look at every process, and has then still listed the rest.
  const output = await new Promise<string>((resolve) => {
    execFile("lsof", ["-nPw", "-F", "pcfaDi"], options, (_, stdout) => resolve(stdout));
  });
  const open: unix.OpenFile[] = [];
  const fields = new Map<string, string>();
  const field = (letter: string): string => fields.get(letter) ?? "";
  for (const line of output.split("\n")) {
    fields.set(line.charAt(0), line.slice(1));
    if (line.startsWith("i") && /[wu]/.test(field("a")))
      open.push({ dev: Number(field("D")), ino: Number(field("i")), program: field("c"), pid: field("p") });
  }
  return open;
}
