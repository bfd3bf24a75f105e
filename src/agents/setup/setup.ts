/** Puts our hooks into the agents' configs, and takes them out again. */
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve, sep } from "node:path";
import { Fault, faultData, type FaultData } from "../../fault.ts";
import type { Places } from "../../places.ts";
import { type Adapter, LAUNCHER_NAME } from "../adapter.ts";
import { adapterNamed, adapters } from "../adapters.ts";
import { readConfig } from "../../disk/config-file.ts";
import { findProgram } from "../../programs.ts";
import {
  type Attachment,
  launcherFor,
  readInstallation,
  removeInstallation,
  thisInstallation,
  writeInstallation,
} from "./installation.ts";
import { emptyContainers, withHandlers } from "./merge.ts";
import { type FileDraft, outermostMissing, writeDraft } from "./own-file.ts";
import { type CommandDraft, commandFileOf, draftCommand } from "./rubber-duck.ts";
import { draftServer, type ServerDraft, serverFileOf, writeServer } from "./servers.ts";

export interface SetupRequest {
  /** None means all that are found. */
  agents: string[];
  remove: boolean;
  /** Register the MCP server too, and add `/rubber-duck`. Removal always takes them out. */
  mcp?: boolean;
}

/** What setup would do, or did, for one agent. */
export interface AgentChange {
  agent: string;
  title: string;
  file: string;
  change: "none" | "create" | "edit" | "delete" | "failed";
  /** What goes into the file. */
  adds?: string;
  trustStep?: string;
  error?: FaultData;
  /** The same for a second file that the hooks need. A change to it counts as one of the hooks. */
  companion?: Pick<AgentChange, "file" | "change">;
  /** The same for the MCP server, whose fault does not stop the hooks. */
  mcp?: Pick<AgentChange, "file" | "change" | "error">;
  /** And for `/rubber-duck`, in an agent that has custom commands. `isTheirs`: the user's own file has that name, and stays. */
  command?: AgentChange["mcp"] & { isTheirs?: boolean };
}

interface Draft {
  attachment: Attachment;
  before: string | undefined;
  after: string | undefined;
  adds?: string;
  companion?: FileDraft;
}

const EMPTY = "{}\n";

export function folderOf(adapter: Adapter): string {
  return resolve(adapter.folder(process.env, homedir()));
}

export function isFound(adapter: Adapter): boolean {
  return (
    findProgram(adapter.name) !== undefined ||
    (adapter.isUsed?.(process.env, homedir()) ?? existsSync(folderOf(adapter)))
  );
}

export function planSetup(places: Places, request: SetupRequest): AgentChange[] {
  return targets(places, request).map((target) => ({
    ...attempt(target, () => draft(places, target, request.remove)),
    mcp: attemptServer(target, request, () => draftServer(places, target, request.remove)),
    command: attemptCommand(target, request),
  }));
}

/** Each file is read again, so that what its agent has written since the plan stays. */
export function applySetup(places: Places, request: SetupRequest): AgentChange[] {
  let attachments = readInstallation(places)?.attachments ?? [];
  const all = targets(places, request);
  if (!request.remove) writeInstallation(places, thisInstallation(places, attachments));
  const changes = all.map((target): AgentChange => {
    let attachment: Attachment | undefined;
    const hooks = (): AgentChange =>
      attempt(target, () => {
        const drafted = draft(places, target, request.remove);
        writeDraft({ ...drafted, path: fileOf(target), made: drafted.attachment.made });
        if (drafted.companion) writeDraft(drafted.companion);
        ({ attachment } = drafted);
        return drafted;
      });
    const server = (): AgentChange["mcp"] =>
      attemptServer(target, request, () => {
        const drafted = draftServer(places, target, request.remove);
        writeServer(drafted);
        attachment &&= { ...attachment, server: drafted.registration };
        return drafted;
      });
    const command = (): AgentChange["command"] =>
      attemptCommand(target, request, (drafted) => {
        writeDraft(drafted);
        attachment &&= { ...attachment, command: { made: drafted.made } };
      });
    // The hooks are the first in and the last out, since the others may share their file, or lie in a folder made for them.
    const change = request.remove ? { command: command(), mcp: server(), ...hooks() } : hooks();
    if (attachment && !request.remove) change.mcp = server();
    if (change.mcp && !change.mcp.error && !request.remove) change.command = command();
    if (attachment && !(request.remove && (change.mcp?.error || change.command?.error)))
      attachments = [
        ...attachments.filter((each) => !isSame(each, target)),
        ...(request.remove ? [] : [attachment]),
      ];
    return change;
  });
  const installation = readInstallation(places);
  if (request.remove && attachments.length === 0) removeInstallation(places);
  else if (installation) writeInstallation(places, { ...installation, attachments });
  return changes;
}

/** Removal also looks wherever an earlier setup, with other variables, put hooks. */
function targets(places: Places, { agents, remove }: SetupRequest): Attachment[] {
  const known = readInstallation(places)?.attachments ?? [];
  const chosen =
    agents.length > 0
      ? [...new Set(agents)].map(adapterNamed)
      : adapters.filter((each) => remove || isFound(each));
  return chosen.flatMap((adapter) => {
    const here: Attachment = { agent: adapter.name, folder: folderOf(adapter), keep: [] };
    const elsewhere = known.filter((each) => remove && each.agent === here.agent && !isSame(each, here));
    return [known.find((each) => isSame(each, here)) ?? here, ...elsewhere];
  });
}

function draft(places: Places, target: Attachment, remove: boolean): Draft {
  const drafted = draftHooks(places, target, remove);
  const { companion } = adapterNamed(target.agent);
  if (!companion) return drafted;
  const path = join(target.folder, companion.file);
  const before = readConfig(path);
  const hasOurs = before?.includes(LAUNCHER_NAME) ?? false;
  if (remove && !hasOurs) return drafted;
  refuseIfTheirs(path, before);
  const made = hasOurs ? target.companion?.made : outermostMissing(path);
  const after = remove ? undefined : companion.text(launcherFor(places, target.agent));
  const attachment = { ...drafted.attachment, companion: { made } };
  return { ...drafted, attachment, companion: { path, before, after, made } };
}

function refuseIfTheirs(path: string, text: string | undefined): void {
  if (!text?.trim() || text.includes(LAUNCHER_NAME)) return;
  const hint = "Rename it, then run `keepundo setup` again.";
  throw new Fault("bad-config", `${path} was not written by keepundo.`, hint);
}

function draftHooks(places: Places, attachment: Attachment, remove: boolean): Draft {
  const path = fileOf(attachment);
  const hooks = adapterNamed(attachment.agent).hooks(launcherFor(places, attachment.agent));
  const before = readConfig(path);
  const hasOurs = before?.includes(LAUNCHER_NAME) ?? false;
  if (remove && !hasOurs) return { attachment, before, after: before };
  const first = { ...attachment, made: madeFor(places, path) };

  if (hooks.kind === "whole") {
    refuseIfTheirs(path, before);
    return {
      attachment: hasOurs ? attachment : first,
      before,
      ...(remove ? { after: undefined } : { after: hooks.text, adds: hooks.text }),
    };
  }
  const settings = { path, text: before?.trim() ? before : EMPTY };
  if (remove) {
    const rest = withHandlers(settings, {}, attachment.keep, hooks);
    return { attachment, before, after: rest === EMPTY && attachment.made ? undefined : rest };
  }
  return {
    attachment: hasOurs ? attachment : { ...first, keep: emptyContainers(settings, hooks) },
    before,
    after: withHandlers(settings, hooks.handlers, attachment.keep, hooks),
    adds: withHandlers({ path, text: EMPTY }, hooks.handlers, [], hooks),
  };
}

/** Two agents can share a folder. One that setup made goes with the last of them. */
function madeFor(places: Places, path: string): string | undefined {
  const missing = outermostMissing(path);
  const others = readInstallation(places)?.attachments.flatMap(({ made }) => made ?? []) ?? [];
  return missing && (others.find((made) => missing.startsWith(made + sep)) ?? missing);
}

/** One agent's fault leaves its file as it was, and does not stop the others. */
function attempt(target: Attachment, work: () => Draft): AgentChange {
  const { name: agent, title, trustStep } = adapterNamed(target.agent);
  const file = fileOf(target);
  try {
    const { before, after, adds, companion: second } = work();
    const companion = second && { file: second.path, change: changeOf(second.before, second.after) };
    const isOnlyCompanion = after === before && second?.after !== second?.before;
    const change = isOnlyCompanion ? "edit" : changeOf(before, after);
    return { agent, title, file, change, companion, ...(adds && change !== "none" && { adds, trustStep }) };
  } catch (error) {
    return { agent, title, file, change: "failed", error: failureOf(error) };
  }
}

function attemptServer(
  target: Attachment,
  { mcp, remove }: SetupRequest,
  work: () => ServerDraft,
): AgentChange["mcp"] {
  if (!mcp && !remove) return undefined;
  const file = serverFileOf(target);
  try {
    const { before, after } = work();
    return { file, change: changeOf(before, after) };
  } catch (error) {
    return { file, change: "failed", error: failureOf(error) };
  }
}

function attemptCommand(
  target: Attachment,
  { mcp, remove }: SetupRequest,
  carryOut?: (draft: CommandDraft) => void,
): AgentChange["command"] {
  const file = mcp || remove ? commandFileOf(target) : undefined;
  if (!file) return undefined;
  try {
    const drafted = draftCommand(target, file, remove);
    carryOut?.(drafted);
    return { file, change: changeOf(drafted.before, drafted.after), isTheirs: drafted.isTheirs };
  } catch (error) {
    return { file, change: "failed", error: failureOf(error) };
  }
}

function changeOf(before: string | undefined, after: string | undefined): AgentChange["change"] {
  return after === before
    ? "none"
    : before === undefined
      ? "create"
      : after === undefined
        ? "delete"
        : "edit";
}

function failureOf(error: unknown): FaultData {
  const hint = "Fix the cause, then run `keepundo setup` again.";
  return error instanceof Fault ? faultData(error) : { ...faultData(error), hint };
}

export function fileOf({ agent, folder }: Pick<Attachment, "agent" | "folder">): string {
  return join(folder, adapterNamed(agent).file);
}

function isSame(a: Attachment, b: Attachment): boolean {
  return a.agent === b.agent && a.folder === b.folder;
}
