import { execFile } from "node:child_process";
import { closeSync, constants, openSync, readdirSync, readFileSync, readlinkSync, statSync } from "node:fs";
import { systemCode } from "../fault.ts";
import { nameOf } from "../history/path.ts";
import { decodeName, located } from "./names.ts";
import { ifVisible, statAt } from "./read.ts";

/** A file that some process has open for writing. */
interface OpenFile {
  dev: number;
  ino: number;
  writer: string;
}

/** libuv's flag for opening a file on Windows only if nobody else has it open. */
const EXCLUSIVELY = 0x10000000;
const OPEN_ON_WINDOWS = "another program has it open; close that, and try again";

/**
 * Those of the files that a process has open for writing, each with the reason to leave it: if it were replaced, the
 * process would write on into a file with no name. Processes are listed once, however many files there are. Those of
 * other users cannot be seen.
 */
export async function openForWriting(root: string, paths: readonly string[]): Promise<Map<string, string>> {
  if (paths.length === 0) return new Map();
  if (process.platform === "win32")
    return new Map(paths.filter((path) => isBusy(root, path)).map((path) => [path, OPEN_ON_WINDOWS]));
  const open = process.platform === "linux" ? listedInProc(new Set(paths.map(nameOf))) : await listedByLsof();
  const writers = new Map(open.map(({ dev, ino, writer }) => [`${dev} ${ino}`, writer]));
  const reasons = new Map<string, string>();
  for (const path of writers.size > 0 ? paths : []) {
    const stats = ifVisible(() => statAt(root, path));
    const writer = stats && writers.get(`${stats.dev} ${stats.ino}`);
    if (writer) reasons.set(path, `${writer} has it open for writing; stop that, and try again`);
  }
  return reasons;
}

/** A process may end while it is looked at. One in a container knows a file by another path, so only the last name is compared here. */
function listedInProc(names: ReadonlySet<string>): OpenFile[] {
  const open: OpenFile[] = [];
  for (const pid of (ifVisible(() => readdirSync("/proc")) ?? []).filter((name) => /^\d+$/.test(name))) {
    for (const fd of ifVisible(() => readdirSync(`/proc/${pid}/fd`)) ?? []) {
      ifVisible(() => {
        const link = `/proc/${pid}/fd/${fd}`;
        const target = decodeName(readlinkSync(link, "buffer"));
        // A file that has lost the name by which it was opened may still have another.
        if (!names.has(nameOf(target)) && !target.endsWith(" (deleted)")) return;
        const [, flags = "0"] =
          /^flags:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/fdinfo/${fd}`, "utf8")) ?? [];
        if ((Number.parseInt(flags, 8) & (constants.O_WRONLY | constants.O_RDWR)) === 0) return;
        const { dev, ino } = statSync(link);
        open.push({ dev, ino, writer: describe(readFileSync(`/proc/${pid}/comm`, "utf8").trim(), pid) });
      });
    }
  }
  return open;
}

/** lsof prints one field a line, after a letter: a process's `p` and `c`, then `a`, `D` and `i` for each of its files. */
async function listedByLsof(): Promise<OpenFile[]> {
  const options = { env: {}, timeout: 10_000, maxBuffer: 2 ** 28 };
  // It fails if it could not look at every process, and has then still listed the rest.
  const output = await new Promise<string>((resolve) => {
    execFile("/usr/sbin/lsof", ["-nPw", "-F", "pcfaDi"], options, (_, stdout) => resolve(stdout));
  });
  const open: OpenFile[] = [];
  const fields = new Map<string, string>();
  for (const line of output.split("\n")) {
    fields.set(line.charAt(0), line.slice(1));
    if (!line.startsWith("i") || !/[wu]/.test(fields.get("a") ?? "")) continue;
    const writer = describe(fields.get("c") ?? "", fields.get("p") ?? "");
    open.push({ dev: Number(fields.get("D")), ino: Number(fields.get("i")), writer });
  }
  return open;
}

function isBusy(root: string, path: string): boolean {
  try {
    closeSync(openSync(located(root, path), constants.O_RDONLY | EXCLUSIVELY));
    return false;
  } catch (error) {
    return systemCode(error) === "EBUSY";
  }
}

function describe(program: string, pid: string): string {
  return `${program} (process ${pid})`;
}
