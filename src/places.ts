import { homedir } from "node:os";
import { join, resolve } from "node:path";
import envPaths from "env-paths";
import { Fault } from "./fault.ts";
import { platform } from "./platform/index.ts";

/** Where keepundo keeps its own files. None of them is ever in a project. */
export interface Places {
  /** Stores, the daemon's files and the hook launcher. */
  data: string;
  /** What can be made again: the copies in which commands are tried. */
  cache: string;
  /** The worktrees that keepundo makes. */
  worktrees: string;
  /** The user's settings. */
  config: string;
  /** The key that seals secret files, apart from the stores so that a copy of one reveals nothing. */
  key: string;
  /** The file by which the daemon's socket is found. */
  socket: string;
}

/** SQLite opens no file whose path is over 504 bytes, and a store's own names take up to 80. */
const MAX_DATA_PATH = 400;

/** `home` moves everything into one folder. */
export function places(home: string | undefined = process.env.KEEPUNDO_HOME): Places {
  const { data, config, cache } = home
    ? { data: resolve(home), config: resolve(home), cache: resolve(home) }
    : envPaths("keepundo", { suffix: "" });
  return {
    data,
    cache,
    worktrees: (home ? undefined : platform.files.worktrees?.(homedir())) ?? join(data, "worktrees"),
    config: join(config, "config.json"),
    key: join(config, "seal.key"),
    socket: platform.socket.fileIn(data),
  };
}

export function daemonLog({ data }: Places): string {
  return join(data, "daemon.log");
}

export function assertShortEnough({ data }: Places): void {
  if (Buffer.byteLength(data) <= MAX_DATA_PATH) return;
  const message = `The path of keepundo's data folder is over ${MAX_DATA_PATH} bytes long.`;
  throw new Fault("bad-config", message, "Set KEEPUNDO_HOME to a shorter one.");
}
