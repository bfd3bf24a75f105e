/** Cline's tools take their input in many forms. This brings each to the one that other agents use. */
import { z } from "zod";
import { platform } from "../../platform/index.ts";
import { shellWord } from "../../shell-word.ts";
import type { ToolKinds } from "../tools.ts";

export const tools: ToolKinds = {
  edit: { editor: "path" },
  patch: ["apply_patch"],
  shell: ["run_commands"],
  windowsShell: "powershell",
  search: { read_files: { places: ["paths"], globs: [] } },
  plan: [],
  passive:
    `read_files search_codebase fetch_web_content skills ask_question submit_and_exit switch_to_act_mode
    spawn_agent team_spawn_teammate team_shutdown_teammate team_status team_task team_run_task team_cancel_run
    team_list_runs team_await_runs team_send_message team_broadcast team_read_mailbox team_mission_log
    team_cleanup team_create_outcome team_attach_outcome_fragment team_review_outcome_fragment
    team_finalize_outcome team_list_outcomes`.split(/\s+/),
};

const Command = z.union([
  z.string(),
  z
    .object({ command: z.string(), args: z.array(z.string()).optional() })
    .transform(({ command, args }) => (args ? lineOf([command, ...args]) : command)),
  z.object({ cmd: z.string() }).transform(({ cmd }) => cmd),
]);
const OneOrMore = z.union([z.array(Command).min(1), Command.transform((command) => [command])]);
const Commands = z.union([
  z.object({ commands: OneOrMore }).transform(({ commands }) => commands),
  OneOrMore,
]);

const Edit = z.object({
  path: z.string(),
  old_text: z.string().nullish(),
  new_text: z.string(),
  insert_line: z.unknown().optional(),
});

/** An input that its tool does not take is given back as it is. */
export function usualInput(tool: string, input: unknown): unknown {
  if (tool === "read_files") return { paths: textsIn(input) };
  if (tool === "run_commands") {
    const command = commandLineIn(input);
    return command === undefined ? { commands: input } : { command };
  }
  const edit = tool === "editor" ? Edit.safeParse(input).data : undefined;
  if (!edit) return input;
  const { path, old_text, new_text, insert_line = null } = edit;
  if (insert_line !== null) return { path };
  return old_text ? { path, old_string: old_text, new_string: new_text } : { path, content: new_text };
}

/** One line that does what a call's commands do. Each has a shell of its own, so none may change how the next is read. */
function commandLineIn(input: unknown): string | undefined {
  const commands = Commands.safeParse(input).data;
  if (!commands || commands.length === 1) return commands?.[0];
  return commands.map(inOwnShell).join("; ");
}

function inOwnShell(command: string): string {
  if (!platform.programs.hasPosixShell) return lineOf(["powershell", "-Command", command]);
  return /['"`\\#(){}\n]|<</.test(command) ? `bash -c ${shellWord(command)}` : `(${command})`;
}

function lineOf(words: string[]): string {
  if (platform.programs.hasPosixShell) return words.map(shellWord).join(" ");
  return ["&", ...words.map((word) => `'${word.replace(/['\u2018-\u201b]/g, "$&$&")}'`)].join(" ");
}

function textsIn(value: unknown): string[] {
  if (typeof value === "string") return [value];
  return value instanceof Object ? Object.values(value).flatMap(textsIn) : [];
}
