import { resolve } from "node:path";
import { z } from "zod";
import type { FileEdit, Intent, Question } from "../intent.ts";
import { unreadable } from "../tool-use.ts";
import type { Tool } from "./tool.ts";

const folder = z
  .object({ workdir: z.string(), cwd: z.string(), dir_path: z.string(), directory: z.string() })
  .partial();
/** Codex gives the call of an MCP tool the kind of a command. */
const mcpCall = z.object({ server: z.string(), tool: z.string() });

/** What a hosted agent asks leave for, in the words of the policy. */
export function intentOf(tool: Tool, root: string): Pick<Question, "cwd" | "tool" | "intent"> {
  return { cwd: resolve(root, folderOf(tool) ?? ""), tool: tool.call.tool, intent: intentIn(tool) };
}

/** The folder that a call says it runs in. */
export function folderOf(tool: Tool): string | undefined {
  return Object.values(folder.safeParse(tool.input).data ?? {})[0];
}

function intentIn(tool: Tool): Intent {
  const { command, paths, title } = tool.part;
  const [first] = paths;
  if (command !== undefined) return { kind: "command", command, shell: tool.call.shell };
  if (mcpCall.safeParse(tool.input).success && first === undefined) return { kind: "other", title };
  if (tool.kind === "execute" || (first === undefined && ["edit", "delete", "move"].includes(tool.kind)))
    return unreadable(title, tool.input);
  if (first === undefined) return { kind: "other", title };
  if (tool.kind === "read") return { kind: "read", paths };
  if (tool.kind === "delete")
    return { kind: "write", edits: paths.map((path) => ({ kind: "delete", path })) };
  if (tool.kind !== "edit" && tool.kind !== "move") return { kind: "other", title };
  return { kind: "write", edits: paths.flatMap((path) => editsOf(tool, path)) };
}

/** The old text may be the whole file or a piece of it. Either way it is what the new text replaces. */
function editsOf({ diffs, input }: Tool, path: string): FileEdit[] {
  const all = z.object({ replace_all: z.literal(true) }).safeParse(input).success;
  const edits = diffs
    .filter((diff) => diff.path === path)
    .map(({ oldText, newText = "", _meta }): FileEdit => {
      if (_meta?.kind === "delete") return { kind: "delete", path };
      return oldText
        ? { kind: "replace", path, old: oldText, new: newText, all }
        : { kind: "content", path, content: newText };
    });
  return edits.length > 0 ? edits : [{ kind: "unknown", path }];
}
