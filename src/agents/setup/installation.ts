/** The launcher, and the record of where keepundo and its hooks are. Both live in the data folder. */
import { existsSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parse } from "jsonc-parser";
import { z } from "zod";
import { version } from "../../../package.json" with { type: "json" };
import type { Places } from "../../places.ts";
import { platform } from "../../platform/index.ts";
import { type Launcher, LAUNCHER_NAME, SERVER_LAUNCHER_NAME } from "../adapter.ts";
import { readConfig, writeConfig } from "../../disk/config-file.ts";
import { findProgram } from "../../programs.ts";
import {
  nodeLauncher,
  nodeServerLauncher,
  shellLauncher,
  shellServerLauncher,
  shellQuote,
} from "./scripts.ts";
import { guardedCommand, plainCommand } from "./windows-command.ts";

const Attachment = z.object({
  agent: z.string(),
  folder: z.string(),
  /** The outermost file or folder that setup had to make. */
  made: z.string().optional(),
  /** Containers in the file that were there, and empty, before setup. */
  keep: z.array(z.string()),
  /** Where the MCP server is registered; whether setup made that file; whether its list of servers was there before. */
  server: z
    .object({
      file: z.string(),
      made: z.boolean(),
      keep: z.boolean(),
      /** The outermost folder that was made for that file. */ madeFolder: z.string().optional(),
    })
    .optional(),
  /** The outermost file or folder that was made for the second file of hooks. */
  companion: z.object({ made: z.string().optional() }).optional(),
  /** The outermost file or folder that was made for `/rubber-duck`. */
  command: z.object({ made: z.string().optional() }).optional(),
});

const Installation = z.object({
  version: z.string(),
  node: z.string(),
  entry: z.string(),
  plugin: z.string(),
  socket: z.string(),
  perl: z.string().optional(),
  curl: z.string().optional(),
  /** The variables that place our folders, as setup had them: an agent may be started without. */
  env: z.record(z.string(), z.string()),
  attachments: z.array(Attachment),
});

/** One agent's config folder that has our hooks in it. */
export type Attachment = z.infer<typeof Attachment>;
export type Installation = z.infer<typeof Installation>;

const { hasPosixShell } = platform.programs;
/** What runs the launchers. */
const INTERPRETER = hasPosixShell ? "/bin/sh" : "node";

/** Every built file lies in one folder. */
const built = (name: string): string => fileURLToPath(new URL(name, import.meta.url));

export function hooksFolder({ data }: Places): string {
  return join(data, "hooks");
}

/** Its time of change is that of the agent's last event. */
export function lastHeardFile(places: Places, agent: string): string {
  return join(hooksFolder(places), "heard", agent);
}

function launcherFile(places: Places, name = LAUNCHER_NAME): string {
  return join(hooksFolder(places), hasPosixShell ? name : `${name}.cjs`);
}

export function installationFile(places: Places): string {
  return join(hooksFolder(places), "installation.json");
}

export function launcherFor(places: Places, agent: string): Launcher {
  const file = launcherFile(places);
  // The test lets a hook outlive the data folder. This line means the same to sh, bash, zsh and fish.
  const inShell = (words: string): string =>
    `test ! -f ${shellQuote(file)} || exec /bin/sh ${shellQuote(file)} ${words}`;
  const line = (onWindows: typeof plainCommand) => (hook: string) =>
    hasPosixShell ? inShell(`${agent} ${hook}`) : onWindows(file, `${agent} ${hook}`);
  return {
    command: line(plainCommand),
    guardedCommand: line(guardedCommand),
    argv: [INTERPRETER, file],
    installation: installationFile(places),
  };
}

/** The command that starts the MCP server. It stays the same through upgrades. */
export function serverLauncherFor(places: Places, agent: string): [program: string, ...args: string[]] {
  return [INTERPRETER, launcherFile(places, SERVER_LAUNCHER_NAME), agent];
}

/** Nothing if setup has not run. A damaged record counts as none, since setup writes it anew. */
export function readInstallation(places: Places): Installation | undefined {
  return Installation.safeParse(parse(readConfig(installationFile(places)) ?? "")).data;
}

/** This copy of keepundo, on the Node that runs it. */
export function thisInstallation(places: Places, attachments: Attachment[]): Installation {
  const { env } = process;
  return {
    version,
    node: process.execPath,
    entry: built("cli.cjs"),
    plugin: built("opencode.js"),
    socket: places.socket,
    perl: platform.programs.perl && findProgram(platform.programs.perl),
    curl: findProgram("curl", env),
    env: {
      KEEPUNDO_HOME: env.KEEPUNDO_HOME ? places.data : "",
      XDG_DATA_HOME: env.XDG_DATA_HOME ?? "",
      XDG_CONFIG_HOME: env.XDG_CONFIG_HOME ?? "",
    },
    attachments,
  };
}

export function writeInstallation(places: Places, installation: Installation): void {
  mkdirSync(hooksFolder(places), { recursive: true, mode: 0o700 });
  for (const [file, text] of [
    [launcherFile(places), (hasPosixShell ? shellLauncher : nodeLauncher)(installation)],
    [
      launcherFile(places, SERVER_LAUNCHER_NAME),
      (hasPosixShell ? shellServerLauncher : nodeServerLauncher)(installation),
    ],
    [installationFile(places), `${JSON.stringify(installation, null, 2)}\n`],
  ] as const) {
    if (readConfig(file) !== text) writeConfig(file, text);
  }
}

/** Agents that are running keep their hooks until they restart. Without the launcher those do nothing. */
export function removeInstallation(places: Places): void {
  for (const file of [
    launcherFile(places),
    launcherFile(places, SERVER_LAUNCHER_NAME),
    installationFile(places),
  ])
    rmSync(file, { force: true });
}

/** After an upgrade or a move, points the launcher at this copy. It keeps setup's Node for as long as that exists. */
export function followUpgrade(places: Places): void {
  const old = readInstallation(places);
  if (!old) return;
  const newer = version.localeCompare(old.version, "en", { numeric: true }) > 0;
  if (!newer && existsSync(old.entry) && existsSync(old.node)) return;
  const node = existsSync(old.node) ? old.node : process.execPath;
  writeInstallation(places, { ...thisInstallation(places, old.attachments), node, env: old.env });
}
