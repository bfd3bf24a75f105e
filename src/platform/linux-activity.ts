/** What `/proc` tells of the processes that a command leaves behind. A process may end while it is looked at. */
import { constants, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { ifReadable } from "../fault.ts";
import type { Activity, ProcessPlace } from "./platform.ts";

const read = (path: string): string => ifReadable(() => readFileSync(`/proc/${path}`, "utf8")) ?? "";
const link = (path: string): string | undefined => ifReadable(() => readlinkSync(`/proc/${path}`));
const numbersIn = (folder: string): number[] =>
  (ifReadable(() => readdirSync(`/proc/${folder}`)) ?? []).map(Number).filter(Number.isInteger);

/** Numbers are given out in order, and start again from the bottom. */
function lastPid(): number {
  return Number(read("loadavg").split(" ")[4]);
}

function placeOf(pid: number): ProcessPlace | undefined {
  const [, state, parent, session] = /.*\) (\S) (\d+) \d+ (\d+)/s.exec(read(`${pid}/stat`)) ?? [];
  if (state === undefined || state === "Z") return undefined;
  return { pid, parent: Number(parent), session: Number(session), folder: link(`${pid}/cwd`) };
}

export const activity: Activity = {
  mark: lastPid,
  startedSince(mark) {
    const last = lastPid();
    const isNew = (pid: number): boolean =>
      mark <= last ? pid > mark && pid <= last : pid > mark || pid <= last;
    const alive = last === mark ? [] : numbersIn("").filter(isNew);
    return { alive: alive.flatMap((pid) => placeOf(pid) ?? []), isNew, mark: last };
  },
  placeOf,
  writesOf(pid) {
    const io = read(`${pid}/io`);
    const count = (name: string): number => Number(new RegExp(`^${name}: (\\d+)`, "m").exec(io)?.[1] ?? 0);
    return { anywhere: count("wchar"), toDisk: count("write_bytes") };
  },
  openIn(pid) {
    const open = numbersIn(`${pid}/fd`).map((fd) => ({ fd, target: link(`${pid}/fd/${fd}`) ?? "" }));
    const isForWriting = (fd: number): boolean =>
      (Number.parseInt(/^flags:\s*(\d+)/m.exec(read(`${pid}/fdinfo/${fd}`))?.[1] ?? "0", 8) &
        (constants.O_WRONLY | constants.O_RDWR)) !==
      0;
    return {
      forWriting: open.flatMap(({ fd, target }) =>
        target.startsWith("/") && isForWriting(fd) ? target : [],
      ),
      // A parent may have made the standard streams of sockets.
      waitsForEvents: open.some(({ fd, target }) => fd > 2 && /^(socket:|anon_inode:inotify)/.test(target)),
    };
  },
};
