import { pathsIn } from "../engine/approvals/intent.ts";
import { editsInPatch } from "../engine/approvals/patch-format.ts";
import type { Call } from "./event.ts";

/** An agent's tools by what they do. One that is not listed, such as an MCP tool, may write anywhere. */
export interface Tools {
  /** Edit tools, each with the field that names its file. */
  edit: Record<string, string>;
  /** Tools that take a patch in the `*** Begin Patch` format. */
  patch?: string[];
  /** Tools with a `command` field that holds a command line. */
  shell: string[];
  /** Passive tools that show a file, each with the field that names it. */
  read?: Record<string, string>;
  /** Passive tools that show what is in many files, with the fields that name places and globs within them. */
  search?: Record<string, { places: string[]; globs: string[] }>;
  /** Tools that write nothing themselves: they read, plan, wait for the user or hand work to a subagent. */
  passive: string[];
}

/** The call as keepundo sees it, or nothing for a passive tool. */
export function callOf(tools: Tools, tool: string, input: unknown, id?: string): Call | undefined {
  if (tools.passive.includes(tool)) return undefined;
  const fields = new Map<string | undefined, unknown>(Object.entries(input instanceof Object ? input : {}));
  const command = fields.get("command");
  if (tools.shell.includes(tool) && typeof command === "string") return { id, tool, command };

  const named = tools.patch?.includes(tool)
    ? [input, ...fields.values()].flatMap(pathsInPatch)
    : [fields.get(tools.edit[tool])];
  const paths = named.filter((path) => typeof path === "string");
  return paths.length > 0 ? { id, tool, paths } : { id, tool };
}

function pathsInPatch(patch: unknown): string[] {
  return typeof patch === "string" ? pathsIn(editsInPatch(patch)) : [];
}
