import { ifReadable } from "../fault.ts";
import type { Shell } from "../policy/shell/shells.ts";
import { platform } from "../platform/index.ts";
import type { ReportedCall } from "./event.ts";
import { pathsIn } from "./intent.ts";
import { ownToolIn, recordedName } from "./own-tools.ts";
import { editsInPatch } from "./patch-format.ts";

/** An agent's tools by what they do. One that is not listed, such as an MCP tool, may write anywhere. */
export interface ToolKinds {
  /** Edit tools, each with the field that names its file. */
  edit: Record<string, string>;
  /** Tools that take a patch in the `*** Begin Patch` format. */
  patch?: string[];
  /** Tools with a `command` field that holds a command line. */
  shell: string[];
  /** What those tools run on Windows, if not Git Bash. One that is called PowerShell runs that everywhere. */
  windowsShell?: Shell;
  /** Passive tools that show a file, each with the field that names it. */
  read?: Record<string, string>;
  /** Passive tools that show what is in many files, with the fields that name places and globs within them. */
  search?: Record<string, { places: string[]; globs: string[] }>;
  /** Passive tools whose input is a plan, as a text or as steps. */
  plan: string[];
  /** Tools that write nothing themselves: they read, plan, wait for the user or hand work to a subagent. */
  passive: string[];
}

const PATH_LIKE = /^[^\n\0]{1,500}$/;
const MAX_NAMES = 100;
const STEP_FIELD = /^(plan|todos|step|subject|content|description|summary)$/;

/** A tool's input, which some agents give as JSON in a string. */
export function decoded(input: unknown): unknown {
  const fields: unknown = typeof input === "string" ? ifReadable(() => JSON.parse(input)) : undefined;
  return fields instanceof Object ? fields : input;
}

/** The language of a tool's command lines, if that is not Bash. */
export function shellFor(tool: string, windowsShell: Shell | undefined): Shell | undefined {
  if (/^powershell$/i.test(tool)) return "powershell";
  return platform.programs.hasPosixShell ? undefined : windowsShell;
}

/** The call as keepundo sees it, or nothing for a passive tool. */
export function callOf(
  tools: ToolKinds,
  tool: string,
  given: unknown,
  id?: string,
): ReportedCall | undefined {
  if (tools.passive.includes(tool)) return undefined;
  const own = ownToolIn(tool);
  // It names no file, so what the person saves while it runs stays theirs.
  if (own) return { id, tool: recordedName(own), paths: [] };
  const input = decoded(given);
  const fields = new Map<string | undefined, unknown>(Object.entries(input instanceof Object ? input : {}));
  const command = fields.get("command");
  if (tools.shell.includes(tool) && typeof command === "string")
    return { id, tool, command, shell: shellFor(tool, tools.windowsShell) };

  const named = tools.patch?.includes(tool)
    ? [input, ...fields.values()].flatMap(pathsInPatch)
    : [fields.get(tools.edit[tool])];
  const paths = named.filter((path) => typeof path === "string");
  return paths.length > 0 ? { id, tool, paths } : { id, tool, names: namesIn(input) };
}

/** The texts in a tool's input that could be paths, or nothing if there are none. */
export function namesIn(input: unknown): string[] | undefined {
  const values = Object.values(input instanceof Object ? input : {}).flat();
  const names = values.filter((value) => typeof value === "string" && PATH_LIKE.test(value));
  return names.length > 0 ? names.slice(0, MAX_NAMES) : undefined;
}

/** One line for each step. */
export function planOf(tools: ToolKinds, tool: string, input: unknown): string | undefined {
  return tools.plan.includes(tool) ? stepsIn(decoded(input)).join("\n") : undefined;
}

function stepsIn(value: unknown): string[] {
  if (Array.isArray(value)) return value.flatMap(stepsIn);
  if (!(value instanceof Object)) return typeof value === "string" ? [value] : [];
  return Object.entries(value).flatMap(([name, each]) => (STEP_FIELD.test(name) ? stepsIn(each) : []));
}

function pathsInPatch(patch: unknown): string[] {
  return typeof patch === "string" ? pathsIn(editsInPatch(patch)) : [];
}
