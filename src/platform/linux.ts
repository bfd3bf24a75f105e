import { constants, readdirSync, readFileSync, readlinkSync, statfsSync, statSync } from "node:fs";
import { basename } from "node:path";
import { ifReadable } from "../fault.ts";
import { activity } from "./linux-activity.ts";
import type { Platform } from "./platform.ts";
import { lineageIn, type ListedProcess } from "./shared.ts";
import * as unix from "./unix.ts";

/** File systems on which others can write without this kernel hearing of it: NFS, SMB, FUSE, 9P and the like. */
const SILENT_FILE_SYSTEMS = new Set([
  0x6969, 0x517b, 0xff534d42, 0xfe534d42, 0x65735546, 0x01021997, 0x786f4256, 0x00c36400, 0x5346414f,
  0x0bd00bd0,
]);

export const linux: Platform = {
  processes: {
    ...unix.processes,
    isLookupSlow: false,
    lineage: (pid) => lineageIn(statOf, pid),
    invocation: (pid) =>
      ifReadable(() => ({
        words: readFileSync(`/proc/${pid}/cmdline`, "utf8").split("\0"),
        isSplitAtSpaces: false,
        onTerminal: [0, 1].every((fd) => unix.TERMINAL.test(readlinkSync(`/proc/${pid}/fd/${fd}`))),
      })),
    isZombie: (pid) => statOf(pid)?.state === "Z",
    activity,
  },
  programs: {
    ...unix.programs,
    perl: "/usr/bin/perl",
    userSettings: (env, home) => env.XDG_CONFIG_HOME || `${home}/.config`,
    managedSettings: (names) => `/etc/${names.linux}`,
  },
  files: {
    ...unix.files,
    foldsCase: false,
    copyAttributes: (pairs) =>
      unix.copyWithCp(["--attributes-only", "--preserve=mode,xattr"], pairs, "/dev/shm"),
    writersOf: async (files) =>
      unix.writersAmong(openFiles(new Set(files.map((file) => basename(file.toString())))), files),
  },
  socket: unix.socket,
  watching: {
    reach: "folder",
    isProved: true,
    separator: "/",
    refusal: (root) =>
      SILENT_FILE_SYSTEMS.has(statfsSync(root).type >>> 0)
        ? "this file system reports no changes"
        : undefined,
    limitBehind: (code) =>
      ({ ENOSPC: "fs.inotify.max_user_watches", EMFILE: "fs.inotify.max_user_instances" })[code],
    burst: () => 0.9 * Number(readFileSync("/proc/sys/fs/inotify/max_queued_events", "utf8")),
    worthFrom: 0,
    clockLag: 20,
  },
  desktop: {
    editor: "vi",
    pager: "less",
    opener({ WSL_DISTRO_NAME, DISPLAY, WAYLAND_DISPLAY }) {
      if (WSL_DISTRO_NAME) return ["rundll32.exe", "url.dll,FileProtocolHandler"];
      return DISPLAY || WAYLAND_DISPLAY ? ["xdg-open"] : undefined;
    },
    notifier: (title, body) => ({
      command: ["notify-send", "--app-name=keepundo", "--", title, body],
      // The daemon has no session's variables, so it names the bus where systemd puts it.
      env: { DBUS_SESSION_BUS_ADDRESS: `unix:path=/run/user/${process.getuid?.()}/bus` },
    }),
  },
};

function statOf(pid: number): (ListedProcess & { state: string }) | undefined {
  const stat = ifReadable(() => readFileSync(`/proc/${pid}/stat`, "utf8")) ?? "";
  const [, name, state = "", parent] = /\((.*)\) (\S) (\d+)/.exec(stat) ?? [];
  return name === undefined ? undefined : { name, state, parent: Number(parent) };
}

/** A process may end while it is looked at. One in a container knows a file by another path, so only the last name is compared here. */
function openFiles(names: ReadonlySet<string>): unix.OpenFile[] {
  const open: unix.OpenFile[] = [];
  for (const pid of (ifReadable(() => readdirSync("/proc")) ?? []).filter((name) => /^\d+$/.test(name))) {
    for (const fd of ifReadable(() => readdirSync(`/proc/${pid}/fd`)) ?? []) {
      ifReadable(() => {
        const link = `/proc/${pid}/fd/${fd}`;
        const target = readlinkSync(link);
        // A file that has lost the name by which it was opened may still have another.
        if (!names.has(basename(target)) && !target.endsWith(" (deleted)")) return;
        const [, flags = "0"] =
          /^flags:\s*(\d+)/m.exec(readFileSync(`/proc/${pid}/fdinfo/${fd}`, "utf8")) ?? [];
        if ((Number.parseInt(flags, 8) & (constants.O_WRONLY | constants.O_RDWR)) === 0) return;
        const { dev, ino } = statSync(link);
        open.push({ dev, ino, pid, program: readFileSync(`/proc/${pid}/comm`, "utf8").trim() });
      });
    }
  }
  return open;
}
