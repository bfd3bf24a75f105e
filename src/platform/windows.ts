import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import {
  chmodSync,
  closeSync,
  constants,
  lstatSync,
  openSync,
  readFileSync,
  renameSync,
  writeSync,
} from "node:fs";
import { createRequire } from "node:module";
import { win32 } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ifReadable, systemCode } from "../fault.ts";
import type { NativePath, Platform } from "./platform.ts";
import { lineageIn, processTable } from "./shared.ts";

const PROGRAM_ENDINGS = [".exe", ".com", ".cmd", ".bat"];

/** libuv's flags for opening a file only if nobody else has it open, and for removing it once its holder has gone. */
const EXCLUSIVELY = 0x10000000;
const WHILE_HELD = 0x40;

/** Milliseconds for which a virus scanner or an indexer is waited for. They open each file that has just changed. */
const PATIENCE = 1500;
const PAUSE = 25;
const MAY_BE_HELD = new Set(["EBUSY", "EPERM", "EACCES"]);

const BALLOON = `Add-Type -AssemblyName System.Windows.Forms
$icon = New-Object Windows.Forms.NotifyIcon -Property @{ Icon = [Drawing.SystemIcons]::Information; Visible = $true }
$icon.ShowBalloonTip(10000, $env:NOTICE_TITLE, $env:NOTICE_BODY, 'Info'); Start-Sleep 10; $icon.Dispose()`;

const heldPipeFiles: number[] = [];

export const windows: Platform = {
  processes: {
    hasGroups: false,
    isLookupSlow: true,
    lineage(pid) {
      const table = listProcesses();
      return lineageIn((each) => table.get(each), pid);
    },
    invocation: () => undefined,
    isZombie: () => false,
    withVariable: () => Promise.reject(new Error("Windows does not show the environment of a process.")),
    endTree(pid) {
      const taskkill = win32.join(process.env.SystemRoot ?? "C:\\Windows", "System32", "taskkill.exe");
      output(taskkill, "/T", "/F", "/PID", `${pid}`);
      ifReadable(() => process.kill(pid));
    },
  },
  programs: {
    systemFolders: [],
    searchesCurrentFolder: true,
    notInCurrentFolder: { NoDefaultCurrentDirectoryInExePath: "1" },
    pathKey: (env) => (!env.PATH && Object.keys(env).find((name) => /^path$/i.test(name))) || "PATH",
    foldersIn: (path) =>
      path
        .replaceAll('"', "")
        .split(";")
        .filter((folder) => win32.isAbsolute(folder)),
    fileNames: (program) =>
      PROGRAM_ENDINGS.includes(win32.extname(program).toLowerCase())
        ? [program]
        : PROGRAM_ENDINGS.map((ending) => program + ending),
    shellWord: (path) => `"${path}"`,
    printedWord,
    hasPosixShell: false,
    userSettings: (env, home) => env.APPDATA || win32.join(home, "AppData", "Roaming"),
    managedSettings: (names) => `C:\\Program Files\\${names.elsewhere}`,
  },
  files: {
    foldsCase: true,
    hasExecutableBit: false,
    pinsOpenFiles: true,
    // Git Bash's name for the user's temporary folder.
    sharedTemporaryFolders: ["/tmp"],
    patiently,
    rename(from, to, beforeRetry) {
      let isRetry = false;
      patiently(() => {
        if (isRetry) beforeRetry?.();
        isRetry = true;
        renameOverReadOnly(from, to);
      });
    },
    copyAttributes: async () => {},
    // A reader cannot be told from a writer here.
    async writersOf(files) {
      let held = files.filter(isHeld);
      for (const end = performance.now() + PATIENCE; held.length > 0 && performance.now() < end;)
        held = await sleep(PAUSE, held).then((some) => some.filter(isHeld));
      const stillHeld = new Set(held);
      return files.map((file) =>
        stillHeld.has(file) ? "another program has it open; close that, and try again" : undefined,
      );
    },
  },
  // Any user can make a pipe of any free name, and Node cannot ask whose a pipe is. So each daemon takes a name that
  // nobody can foresee, and leaves it in the user's own data folder, in a file that goes when the daemon does.
  watching: {
    reach: "tree",
    isProved: false,
    separator: "\\",
    refusal: (root) => (/^[\\/]{2}/.test(root) ? "a network folder may not report its changes" : undefined),
    // An overflow is reported.
    burst: () => Infinity,
    worthFrom: 10,
    clockLag: 20,
    reportsFolderTimes: true,
  },
  socket: {
    fileIn: (data) => win32.join(data, "daemon.pipe"),
    listen(server, file) {
      const pipe = `\\\\.\\pipe\\keepundo-${randomUUID()}`;
      server.listen(pipe, () => {
        // The last daemon's file keeps its name until the last client has read it.
        const fd = patiently(() =>
          openSync(file, constants.O_WRONLY | constants.O_CREAT | constants.O_TRUNC | WHILE_HELD),
        );
        heldPipeFiles.push(fd);
        writeSync(fd, JSON.stringify({ pipe, pid: process.pid }));
      });
    },
    close(server) {
      server.close();
      for (const fd of heldPipeFiles.splice(0)) closeSync(fd);
    },
    addressOf(file) {
      const pipe = ifReadable(() => {
        const left: { pipe: string; pid: number } = JSON.parse(readFileSync(file, "utf8"));
        // The file outlasts a power cut. This throws unless the process is there, and is this user's.
        process.kill(left.pid, 0);
        return left.pipe;
      });
      if (pipe) return pipe;
      throw Object.assign(new Error(`${file} names no running daemon`), { code: "ENOENT" });
    },
  },
  desktop: {
    editor: "notepad",
    opener: () => ["rundll32.exe", "url.dll,FileProtocolHandler"],
    notifier: (title, body) => ({
      command: ["powershell.exe", "-NoProfile", "-Command", BALLOON],
      env: { NOTICE_TITLE: title, NOTICE_BODY: body },
    }),
  },
};

/** Windows has no quick program that names a process's parent, so the package brings that of `ps-list`. */
function listProcesses(): ReturnType<typeof processTable> {
  const lister = ifReadable(() => createRequire(import.meta.url).resolve("#process-lister"));
  return processTable(lister ? output(lister) : "");
}

/** Empty if the program fails. */
function output(program: string, ...args: string[]): string {
  const options = { encoding: "utf8", timeout: 5000, stdio: "pipe", windowsHide: true } as const;
  return ifReadable(() => execFileSync(program, args, options)) ?? "";
}

/** When waiting was last in vain. A folder that is not ours fails as a held file does, and its files must not each wait. */
let gaveUpAt = -Infinity;

function patiently<T>(work: () => T): T {
  const start = performance.now();
  const patience = start - gaveUpAt < PATIENCE ? PAUSE : PATIENCE;
  for (;;) {
    try {
      return work();
    } catch (error) {
      if (!MAY_BE_HELD.has(systemCode(error) ?? "")) throw error;
      if (performance.now() - start > patience) {
        gaveUpAt = performance.now();
        throw error;
      }
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, PAUSE);
    }
  }
}

/** Elsewhere it is the folder's mode that says whether a file may be replaced. */
function renameOverReadOnly(from: NativePath, to: NativePath): void {
  const old = ifReadable(() => lstatSync(to));
  if (!old?.isFile() || old.mode & 0o200) return renameSync(from, to);
  chmodSync(to, 0o666);
  try {
    renameSync(from, to);
  } catch (error) {
    chmodSync(to, old.mode);
    throw error;
  }
}

function isHeld(file: NativePath): boolean {
  try {
    closeSync(openSync(file, constants.O_RDONLY | EXCLUSIVELY));
    return false;
  } catch (error) {
    return systemCode(error) === "EBUSY";
  }
}

/**
 * cmd, PowerShell and Git Bash all take double quotes. A word that would be expanded in them, or would end them, is
 * quoted for PowerShell, which takes curly quotes for straight ones.
 */
function printedWord(word: string): string {
  if (/^[\w+:./-]+$/.test(word)) return word;
  if (/[$`"“”„]/.test(word)) return `'${word.replace(/['‘’‚‛]/g, "$&$&")}'`;
  // A backslash at the end would escape the quote.
  return `"${word.replace(/\\+$/, "$&$&")}"`;
}
