import type { Confinement } from "../acp/preset.ts";

/** It has no list of the tools to keep. These are all that write, run, reach out, start other work or lead to more tools. */
const REMOVED = `edit write_file notebook_edit run_shell_command monitor exec tool_call tool_search lsp
  web_fetch web_search image_gen video_gen read_mcp_resource mcp_events subscribe_mcp_event advisor
  agent workflow skill create_sub_session send_message team_create team_delete task_create task_update task_stop
  cron_create cron_delete loop_wakeup autofix_pr enter_worktree exit_worktree create_project
  save_memory manage_memory search_memory artifact record_artifact record_source
  enter_plan_mode exit_plan_mode propose_goal update_goal`.split(/\s+/);

export const confinement: Confinement = {
  reads: true,
  // Safe mode leaves out the user's hooks, MCP servers, extensions and rules of permission.
  prepare: async () => ({ args: ["--safe-mode", "--exclude-tools", REMOVED.join(",")] }),
};
