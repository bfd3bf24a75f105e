// What Linux and macOS have in common.
import { execFile } from "node:child_process";
import { createHash } from "node:crypto";
import {
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  unlinkSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { isAbsolute, join } from "node:path";
import { promisify } from "node:util";
import { ifReadable, systemCode } from "../fault.ts";
import { shellWord } from "../shell-word.ts";
import type { Files, NativePath, Processes, Programs, RunningProcess, Socket } from "./platform.ts";
import { signal } from "./shared.ts";

/** A file that some process has open for writing. */
export interface OpenFile {
  dev: number;
  ino: number;
  program: string;
  pid: string;
}

export const TERMINAL: RegExp = /^(\/dev\/)?(pts|tty)/;

/** macOS's limit, which is the shorter, less a margin. */
const MAX_SOCKET_PATH = 100;
const MAX_COMMAND = 300;

export const processes: Pick<Processes, "hasGroups" | "withVariable" | "endTree" | "suspend"> = {
  hasGroups: true,
  async withVariable(assignments) {
    // `e` puts each process's environment after its command. Only the ids are taken from that listing.
    const marked = (await ps("xeww", "pid=,command=")).filter((line) =>
      assignments.some((each) => line.includes(` ${each}`)),
    );
    const pids = new Set(marked.map((line) => Number.parseInt(line)));
    if (pids.size === 0) return [];
    return (await ps("xww", "pid=,ppid=,etime=,command=")).flatMap((line): RunningProcess | [] => {
      const [, pid, parent, age = "", command = ""] = /^\s*(\d+)\s+(\d+)\s+(\S+)\s+(.*)/.exec(line) ?? [];
      if (!pids.has(Number(pid))) return [];
      return { pid: Number(pid), parent: Number(parent), age, command: command.slice(0, MAX_COMMAND) };
    });
  },
  endTree: (pid, name) => signal(-pid, name),
  suspend: () => void process.kill(0, "SIGTSTP"),
};

async function ps(selection: string, columns: string): Promise<string[]> {
  // NixOS keeps it in a folder of its own.
  const program = ["/bin/ps", "/usr/bin/ps", "/run/current-system/sw/bin/ps"].find(existsSync) ?? "/bin/ps";
  const { stdout } = await promisify(execFile)(program, [selection, "-o", columns], { maxBuffer: 2 ** 28 });
  return stdout.split("\n");
}

export const programs: Omit<Programs, "managedSettings" | "userSettings"> = {
  systemFolders: ["/usr/bin", "/bin"],
  searchesCurrentFolder: false,
  notInCurrentFolder: {},
  pathKey: () => "PATH",
  foldersIn: (path) => path.split(":").filter(isAbsolute),
  fileNames: (program) => [program],
  shellWord,
  printedWord: shellWord,
  hasPosixShell: true,
};

export const files: Omit<Files, "foldsCase" | "copyAttributes" | "writersOf"> = {
  hasExecutableBit: true,
  sharedTemporaryFolders: ["/tmp", "/var/tmp"],
  pinsOpenFiles: false,
  patiently: (work) => work(),
  rename: (from, to) => renameSync(from, to),
};

export const socket: Socket = {
  fileIn(data) {
    const usual = join(data, "daemon.sock");
    if (Buffer.byteLength(usual) <= MAX_SOCKET_PATH) return usual;
    // Not $TMPDIR: every client must arrive at the same path, whatever its environment.
    return join(
      "/tmp",
      `keepundo-${createHash("sha256").update(data).digest("hex").slice(0, 16)}`,
      "daemon.sock",
    );
  },
  listen(server, file) {
    rmSync(file, { force: true });
    const umask = process.umask(0o077);
    server.listen(file);
    process.umask(umask);
  },
  close: (server) => void server.close(),
  addressOf(file) {
    if (statSync(file).uid !== process.getuid?.()) throw new Error(`${file} belongs to another user`);
    return file;
  },
};

/**
 * Node cannot reach extended attributes and ACLs, but `cp` can. It takes many files only if they keep their names, so
 * each pair is two links of one name. They are made in `inMemory` if that can be written, at a tenth of the cost.
 */
export async function copyWithCp(
  options: string[],
  pairs: [NativePath, NativePath][],
  inMemory?: string,
): Promise<void> {
  let cwd: string | undefined;
  const links: string[] = [];
  const link = (target: NativePath, name: string): void => {
    symlinkSync(target, name);
    links.push(name);
  };
  try {
    const folderIn = (parent: string): string => mkdtempSync(join(parent, "keepundo-"));
    cwd = (inMemory && ifReadable(() => folderIn(inMemory))) ?? folderIn(tmpdir());
    mkdirSync(join(cwd, "to"));
    for (const [index, [from, to]] of pairs.entries()) {
      link(from, `${cwd}/${index}`);
      link(to, `${cwd}/to/${index}`);
    }
    const words = [...options, ...Object.keys(pairs), "to"];
    await new Promise((ended) => execFile("/bin/cp", words, { cwd, env: {}, timeout: 10_000 }, ended));
  } catch (error) {
    // A file's bytes matter more: with no `cp` that can do this, or no room for the links, they are still written.
    if (!systemCode(error)) throw error;
  } finally {
    // By name, since `rm` would first look at each.
    for (const name of links) ifReadable(() => unlinkSync(name));
    if (cwd) rmSync(cwd, { recursive: true, force: true });
  }
}

export function writersAmong(open: OpenFile[], paths: NativePath[]): (string | undefined)[] {
  const byInode = new Map(open.map((each) => [`${each.dev} ${each.ino}`, each]));
  return paths.map((file) => {
    const stats = byInode.size > 0 ? ifReadable(() => lstatSync(file)) : undefined;
    const writer = stats && byInode.get(`${stats.dev} ${stats.ino}`);
    return (
      writer && `${writer.program} (process ${writer.pid}) has it open for writing; stop that, and try again`
    );
  });
}
