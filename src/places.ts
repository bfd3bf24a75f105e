import { createHash } from "node:crypto";
import { join, resolve } from "node:path";
import envPaths from "env-paths";

/** Where keepundo keeps its own files. None of them is ever in a project. */
export interface Places {
  /** Stores, the daemon's files and the hook launcher. */
  data: string;
  /** The user's settings. */
  config: string;
  /** The key that seals secret files, apart from the stores so that a copy of one reveals nothing. */
  key: string;
  socket: string;
}

/** The shortest limit among the platforms, macOS's, less a margin. */
const MAX_SOCKET_PATH = 100;

/** `home` moves everything into one folder. */
export function places(home: string | undefined = process.env.KEEPUNDO_HOME): Places {
  const { data, config } = home
    ? { data: resolve(home), config: resolve(home) }
    : envPaths("keepundo", { suffix: "" });
  return { data, config: join(config, "config.json"), key: join(config, "seal.key"), socket: socketIn(data) };
}

function socketIn(data: string): string {
  const usual = join(data, "daemon.sock");
  if (process.platform !== "win32" && Buffer.byteLength(usual) <= MAX_SOCKET_PATH) return usual;
  const name = `keepundo-${createHash("sha256").update(data).digest("hex").slice(0, 16)}`;
  // Not $TMPDIR: every client must arrive at the same path, whatever its environment.
  return process.platform === "win32" ? `\\\\.\\pipe\\${name}` : join("/tmp", name, "daemon.sock");
}
