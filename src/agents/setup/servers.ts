/** Registers `keepundo mcp` with the agents, and takes it out again. */
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, resolve } from "node:path";
import { readConfig } from "../../disk/config-file.ts";
import type { Places } from "../../places.ts";
import { SERVER_LAUNCHER_NAME } from "../adapter.ts";
import { adapterNamed } from "../adapters.ts";
import { type Attachment, serverLauncherFor } from "./installation.ts";
import { outermostMissing, writeDraft } from "./own-file.ts";
import { isToml, serversIn, withServer } from "./server-entry.ts";

export interface ServerDraft {
  /** What removal must know to leave the file as it was. */
  registration: NonNullable<Attachment["server"]>;
  before: string | undefined;
  after: string | undefined;
}

export function serverFileOf({ agent, folder, server }: Attachment): string {
  const files = adapterNamed(agent)
    .mcp.files(folder, process.env, homedir())
    .map((file) => resolve(folder, file));
  return server?.file ?? files.find((file) => existsSync(file)) ?? files.at(-1) ?? folder;
}

export function draftServer(places: Places, attachment: Attachment, remove: boolean): ServerDraft {
  const { key, entry } = adapterNamed(attachment.agent).mcp;
  const path = serverFileOf(attachment);
  const before = readConfig(path);
  const known = before?.includes(SERVER_LAUNCHER_NAME)
    ? (attachment.server ?? { file: path, made: false, keep: false })
    : undefined;
  if (remove && !known)
    return { registration: { file: path, made: false, keep: false }, before, after: before };

  const empty = isToml({ path }) ? "" : "{}\n";
  const settings = { path, text: before?.trim() ? before : empty };
  const registration = known ?? {
    file: path,
    made: before === undefined,
    madeFolder: outermostMissing(dirname(path)),
    keep: serversIn(settings, key) !== undefined,
  };
  const value = remove ? undefined : entry(serverLauncherFor(places, attachment.agent));
  const text = withServer(settings, { key, value, keep: registration.keep });
  return { registration, before, after: text === empty && registration.made ? undefined : text };
}

export function writeServer({ registration: { file, madeFolder }, before, after }: ServerDraft): void {
  writeDraft({ path: file, before, after, made: madeFolder });
}
