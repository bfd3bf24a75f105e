/** VS Code's tools, under the names in its source and those in its hook reference. */
import { z } from "zod";
import type { ReportedCall, ToolRequest } from "../event.ts";
import { pathsIn } from "../intent.ts";
import { toolRequestOf, unreadable } from "../tool-use.ts";
import { callOf, type ToolKinds } from "../tools.ts";

export const tools: ToolKinds = {
  edit: {
    create_file: "filePath",
    replace_string_in_file: "filePath",
    multi_replace_string_in_file: "filePath",
    insert_edit_into_file: "filePath",
    edit_notebook_file: "filePath",
    editFiles: "filePath",
  },
  patch: ["apply_patch"],
  shell: ["run_in_terminal", "runTerminalCommand"],
  windowsShell: "powershell",
  read: { read_file: "filePath" },
  search: { grep_search: { places: [], globs: ["includePattern"] } },
  plan: ["manage_todo_list"],
  passive:
    `read_file view_image list_dir grep_search file_search semantic_search test_search search_workspace_symbols
    read_project_structure get_errors get_changed_files get_search_view_results get_vscode_api get_project_setup_info
    test_failure copilot_getNotebookSummary read_notebook_cell_output fetch_webpage github_repo tool_search
    get_terminal_output get_task_output terminal_selection terminal_last_command
    runSubagent search_subagent execution_subagent switch_agent manage_todo_list memory resolve_memory_file_uri
    vscode_askQuestions vscode_get_confirmation vscode_get_confirmation_with_options`.split(/\s+/),
};

/** The tools that edit several files, each with a reader of its input as that of one edit after another. */
const SEVERAL = new Map<string, z.ZodType<unknown[]>>([
  [
    "multi_replace_string_in_file",
    z.object({ replacements: z.array(z.unknown()) }).transform(({ replacements }) => replacements),
  ],
  [
    "editFiles",
    z
      .object({ files: z.array(z.string()) })
      .transform(({ files }) => files.map((filePath) => ({ filePath }))),
  ],
]);

export function requestFor(tool: string, input: unknown): ToolRequest | undefined {
  const parts = SEVERAL.get(tool)?.safeParse(input).data;
  if (!parts) return toolRequestOf(tools, tool, input);
  const intents = parts.map((part) => toolRequestOf(tools, tool, part)?.intent);
  const edits = intents.flatMap((intent) => (intent?.kind === "write" ? intent.edits : []));
  const isWhole = edits.length > 0 && intents.every((intent) => intent?.kind === "write");
  return { tool, intent: isWhole ? { kind: "write", edits } : unreadable(tool, input) };
}

export function callFor(tool: string, input: unknown, id: string): ReportedCall | undefined {
  const intent = SEVERAL.has(tool) ? requestFor(tool, input)?.intent : undefined;
  return intent?.kind === "write"
    ? { id, tool, paths: [...new Set(pathsIn(intent.edits))] }
    : callOf(tools, tool, input, id);
}
