import { readdirSync } from "node:fs";
import { join } from "node:path";
import { adapterNamed } from "../../../src/agents/adapters.ts";
import type { ToolCall } from "./wire.ts";

/** How to run one real agent offline, and what its model calls its tools. Paths are absolute. */
export interface Driver {
  program: "claude" | "codex" | "gemini" | "copilot" | "opencode" | "pi" | "qwen" | "cline";
  env(model: string): Record<string, string>;
  /** Files under the home folder that point the agent at the model and keep it from asking questions. */
  home(model: string, project: string): Record<string, string | object>;
  /** Arguments for one prompt without a terminal, in a new conversation or in the latest one. */
  headless(prompt: string, resume: boolean): string[];
  /** For an agent that opens an earlier conversation only in a terminal: the arguments that open the latest. */
  latest?(home: string): string[];
  /** Arguments that end what it leaves running. */
  leave?: string[];
  /** Arguments for one prompt with all of its own checks off, where `headless` leaves some on. */
  unchecked?(prompt: string): string[];
  /** In a terminal: arguments to run everything or to ask first, what the screen shows, and the keys to press. */
  interactive: { args: string[]; asking: string[]; ready: RegExp; question: RegExp; interrupt: string[] };
  /** It has no prompts of its own, and asks only about what keepundo's mode does. */
  asksForKeepundo?: true;
  /** It sometimes stays when its terminal hangs up just as a turn ends. */
  outlivesTerminal?: true;
  /** Variables with which it asks before a command, if arguments are not enough. */
  askingEnv?: Record<string, string>;
  write(path: string, content: string): ToolCall;
  edit(path: string, before: string, after: string): ToolCall;
  shell(command: string): ToolCall;
  background(command: string): ToolCall;
  /** Missing if it has none. */
  subagent?(prompt: string): ToolCall;
  /** The one tool of mcp-server.js. */
  mcp(path: string, text: string): ToolCall;
}

const notes = { command: process.execPath, args: [join(import.meta.dirname, "mcp-server.js")] };
const description = "A part of the job";

/** For an agent whose shell tool has no way of its own to leave a command running. */
const detached = (command: string) => `(${command}) >/dev/null 2>&1 &`;

const claudeMayWrite = ["--permission-mode", "acceptEdits", "--allowedTools", "Bash,mcp__notes"];

export const claude: Driver = {
  program: "claude",
  env: (model) => ({
    ANTHROPIC_BASE_URL: model,
    ANTHROPIC_API_KEY: "dummy",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_AUTOUPDATER: "1",
    // Root in the tests' namespace, which is a sandbox, may skip permissions only with this.
    IS_SANDBOX: "1",
  }),
  home: (_, project) => ({
    ".claude.json": {
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: ["dummy"] },
      projects: { [project]: { hasTrustDialogAccepted: true } },
      mcpServers: { notes },
    },
  }),
  headless: (prompt, resume) => ["-p", prompt, ...(resume ? ["--continue"] : []), ...claudeMayWrite],
  unchecked: (prompt) => ["-p", prompt, "--dangerously-skip-permissions"],
  interactive: {
    args: claudeMayWrite,
    asking: ["--permission-mode", "acceptEdits"],
    ready: /accept edits on/,
    question: /Do you want to/,
    interrupt: ["Escape"],
  },
  write: (file_path, content) => ({ name: "Write", input: { file_path, content } }),
  edit: (file_path, old_string, new_string) => ({
    name: "Edit",
    input: { file_path, old_string, new_string },
  }),
  shell: (command) => ({ name: "Bash", input: { command } }),
  background: (command) => ({ name: "Bash", input: { command, run_in_background: true } }),
  subagent: (prompt) => ({ name: "Agent", input: { description, prompt, subagent_type: "general-purpose" } }),
  mcp: (path, text) => ({ name: "mcp__notes__save", input: { path, text } }),
};

const patch = (...lines: string[]): ToolCall => ({
  name: "apply_patch",
  input: ["*** Begin Patch", ...lines, "*** End Patch", ""].join("\n"),
});
const signed = (sign: string, text: string) => text.replace(/\n$/, "").replace(/^/gm, sign);
const codexMayWrite = ["-s", "workspace-write", "--dangerously-bypass-hook-trust"];

export const codex: Driver = {
  program: "codex",
  env: () => ({ SCRIPTED_KEY: "dummy" }),
  home: (model, project) => ({
    ".codex/config.toml": `
model = "gpt-5.5"
model_provider = "scripted"
check_for_update_on_startup = false
analytics = { enabled = false }
feedback = { enabled = false }
notice = { model_migrations = { "gpt-5.5" = "gpt-6-sol" } }
features = { plugins = false, apps = false, daemon_auto_start = false, daemon_updates = false }

[model_providers.scripted]
name = "Scripted"
base_url = "${model}/v1"
wire_api = "responses"
env_key = "SCRIPTED_KEY"

[projects.${JSON.stringify(project)}]
trust_level = "trusted"

[mcp_servers.notes]
command = ${JSON.stringify(notes.command)}
args = ${JSON.stringify(notes.args)}
default_tools_approval_mode = "approve"
`,
  }),
  headless: (prompt, resume) => ["exec", ...codexMayWrite, ...(resume ? ["resume", "--last"] : []), prompt],
  unchecked: (prompt) => [
    "exec",
    "--dangerously-bypass-approvals-and-sandbox",
    "--dangerously-bypass-hook-trust",
    prompt,
  ],
  interactive: {
    args: codexMayWrite,
    asking: ["-s", "read-only", "--dangerously-bypass-hook-trust"],
    ready: /gpt-5\.5/i,
    question: /Would you like to/,
    interrupt: ["Escape"],
  },
  write: (path, content) => patch(`*** Add File: ${path}`, signed("+", content)),
  edit: (path, before, after) =>
    patch(`*** Update File: ${path}`, "@@", signed("-", before), signed("+", after)),
  shell: (cmd) => ({ name: "exec_command", input: { cmd } }),
  background: (cmd) => ({ name: "exec_command", input: { cmd, yield_time_ms: 250 } }),
  subagent: (message) => ({ namespace: "multi_agent_v1", name: "spawn_agent", input: { message } }),
  mcp: (path, text) => ({ namespace: "mcp__notes", name: "save", input: { path, text } }),
};

export const gemini: Driver = {
  program: "gemini",
  env: (model) => ({
    GOOGLE_GEMINI_BASE_URL: model,
    GEMINI_API_KEY: "dummy",
    GEMINI_CLI_TRUST_WORKSPACE: "true",
  }),
  home: () => ({
    ".gemini/settings.json": {
      security: { auth: { selectedType: "gemini-api-key" } },
      model: { name: "gemini-2.5-pro" },
      general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
      privacy: { usageStatisticsEnabled: false },
      telemetry: { enabled: false },
      mcpServers: { notes },
    },
  }),
  headless: (prompt, resume) => [
    "-p",
    prompt,
    "--approval-mode",
    "yolo",
    ...(resume ? ["--resume", "latest"] : []),
  ],
  interactive: {
    args: ["--approval-mode", "yolo"],
    asking: [],
    ready: /Type your message/,
    question: /Allow once/,
    interrupt: ["Escape"],
  },
  write: (file_path, content) => ({ name: "write_file", input: { file_path, content } }),
  edit: (file_path, old_string, new_string) => ({
    name: "replace",
    input: { file_path, old_string, new_string, instruction: description },
  }),
  shell: (command) => ({ name: "run_shell_command", input: { command } }),
  background: (command) => ({ name: "run_shell_command", input: { command, is_background: true } }),
  subagent: (prompt) => ({ name: "invoke_agent", input: { agent_name: "generalist", prompt } }),
  mcp: (path, text) => ({ name: "mcp_notes_save", input: { path, text } }),
};

export const copilot: Driver = {
  program: "copilot",
  env: (model) => ({
    COPILOT_OFFLINE: "true",
    COPILOT_AUTO_UPDATE: "false",
    COPILOT_PROVIDER_BASE_URL: `${model}/v1`,
    COPILOT_PROVIDER_API_KEY: "dummy",
    COPILOT_MODEL: "gpt-4.1",
  }),
  home: (_, project) => ({
    ".copilot/config.json": { trustedFolders: [project] },
    ".copilot/mcp-config.json": { mcpServers: { notes: { type: "local", tools: ["*"], ...notes } } },
  }),
  headless: (prompt, resume) => ["-p", prompt, "--allow-all-tools", ...(resume ? ["--continue"] : [])],
  interactive: {
    args: ["--allow-all-tools"],
    asking: [],
    ready: /commands/,
    question: /Do you want to/,
    interrupt: ["Escape", "Escape"],
  },
  write: (path, file_text) => ({ name: "create", input: { path, file_text } }),
  edit: (path, old_str, new_str) => ({ name: "edit", input: { path, old_str, new_str } }),
  shell: (command) => ({ name: "bash", input: { command, description } }),
  background: (command) => ({ name: "bash", input: { command, description, mode: "async" } }),
  subagent: (prompt) => ({
    name: "task",
    input: { name: "part", description, prompt, agent_type: "general-purpose", mode: "sync" },
  }),
  mcp: (path, text) => ({ name: "notes-save", input: { path, text } }),
};

const pluginPackage = { dependencies: { "@opencode-ai/plugin": "*" } };

export const opencode: Driver = {
  program: "opencode",
  env: () =>
    Object.fromEntries(
      ["AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS", "SHARE"].map((name) => [
        `OPENCODE_DISABLE_${name}`,
        "1",
      ]),
    ),
  home: (model) => ({
    ".config/opencode/opencode.json": {
      model: "scripted/scripted",
      provider: {
        scripted: {
          npm: "@ai-sdk/openai-compatible",
          options: { baseURL: `${model}/v1`, apiKey: "dummy" },
          models: { scripted: {} },
        },
      },
      mcp: { notes: { type: "local", command: [notes.command, ...notes.args] } },
    },
    // Without these three, OpenCode tries for 80 s to install its plugin package.
    ".config/opencode/node_modules/.keep": "",
    ".config/opencode/package.json": pluginPackage,
    ".config/opencode/package-lock.json": { lockfileVersion: 3, packages: { "": pluginPackage } },
  }),
  headless: (prompt, resume) => ["run", ...(resume ? ["--continue"] : []), ...prompt.split(" ")],
  interactive: {
    args: [],
    asking: [],
    ready: /Ask anything/,
    question: /Allow once/,
    interrupt: ["Escape", "Escape"],
  },
  askingEnv: { OPENCODE_PERMISSION: '{"bash":"ask"}' },
  write: (filePath, content) => ({ name: "write", input: { filePath, content } }),
  edit: (filePath, oldString, newString) => ({ name: "edit", input: { filePath, oldString, newString } }),
  shell: (command) => ({ name: "bash", input: { command, description } }),
  background: (command) => ({ name: "bash", input: { command: detached(command), description } }),
  subagent: (prompt) => ({ name: "task", input: { description, prompt, subagent_type: "general" } }),
  mcp: (path, text) => ({ name: "notes_save", input: { path, text } }),
};

export const pi: Driver = {
  program: "pi",
  env: () => ({ PI_OFFLINE: "1" }),
  home: (model) => ({
    ".pi/agent/models.json": {
      providers: {
        scripted: {
          baseUrl: `${model}/v1`,
          api: "openai-completions",
          apiKey: "dummy",
          models: [{ id: "scripted" }],
        },
      },
    },
    ".pi/agent/settings.json": {
      defaultProvider: "scripted",
      defaultModel: "scripted",
      compaction: { keepRecentTokens: 1 },
    },
    ".pi/agent/mcp.json": { mcpServers: { notes: { ...notes, exposure: "direct" } } },
  }),
  headless: (prompt, resume) => [...(resume ? ["--continue"] : []), "-p", prompt],
  interactive: {
    args: [],
    asking: [],
    ready: /scripted/,
    question: /Allow this call/,
    interrupt: ["Escape"],
  },
  asksForKeepundo: true,
  write: (path, content) => ({ name: "write", input: { path, content } }),
  edit: (path, oldText, newText) => ({ name: "edit", input: { path, edits: [{ oldText, newText }] } }),
  shell: (command) => ({ name: "bash", input: { command } }),
  background: (command) => ({ name: "bash", input: { command: detached(command) } }),
  mcp: (path, text) => ({ name: "mcp__notes__save", input: { path, text } }),
};

export const qwen: Driver = {
  program: "qwen",
  env: (model) => ({ OPENAI_BASE_URL: `${model}/v1`, OPENAI_API_KEY: "dummy", OPENAI_MODEL: "scripted" }),
  home: () => ({
    ".qwen/settings.json": {
      security: { auth: { selectedType: "openai" } },
      general: { enableAutoUpdate: false },
      privacy: { usageStatisticsEnabled: false },
      // Each of these would ask the model, with tools, after a turn.
      memory: { enableManagedAutoMemory: false, enableManagedAutoDream: false },
      ui: { enableFollowupSuggestions: false },
      mcpServers: { notes },
    },
  }),
  headless: (prompt, resume) => ["-p", prompt, "--approval-mode", "yolo", ...(resume ? ["--continue"] : [])],
  interactive: {
    args: ["--approval-mode", "yolo"],
    asking: ["--approval-mode", "default"],
    ready: /Type your message/,
    question: /Yes, allow once/i,
    interrupt: ["Escape"],
  },
  outlivesTerminal: true,
  write: (file_path, content) => ({ name: "write_file", input: { file_path, content } }),
  edit: (file_path, old_string, new_string) => ({
    name: "edit",
    input: { file_path, old_string, new_string },
    first: { name: "read_file", input: { file_path } },
  }),
  shell: (command) => ({ name: "run_shell_command", input: { command } }),
  background: (command) => ({ name: "run_shell_command", input: { command, is_background: true } }),
  subagent: (prompt) => ({ name: "agent", input: { description, prompt, subagent_type: "general-purpose" } }),
  mcp: (path, text) => ({ name: "mcp__notes__save", input: { path, text } }),
};

export const cline: Driver = {
  program: "cline",
  env: () => ({
    CLINE_NO_AUTO_UPDATE: "1",
    CLINE_TELEMETRY_DISABLED: "1",
    CLINE_DISABLE_CLINE_PASS_NOTICE: "1",
    // Hosted, it takes no provider from its settings but those with a login.
    CLINE_PROVIDER: "openai-compatible",
    CLINE_API_KEY: "dummy",
    CLINE_MODEL: "scripted",
  }),
  home: (model) => ({
    ".cline/data/settings/providers.json": {
      version: 1,
      lastUsedProvider: "openai-compatible",
      providers: {
        "openai-compatible": {
          settings: {
            provider: "openai-compatible",
            apiKey: "dummy",
            model: "scripted",
            baseUrl: `${model}/v1`,
          },
          updatedAt: new Date().toISOString(),
          tokenSource: "manual",
        },
      },
    },
    ".cline/data/settings/models.json": {
      version: 1,
      providers: { "openai-compatible": { models: { scripted: { id: "scripted", name: "scripted" } } } },
    },
    ".cline/data/settings/cline_mcp_settings.json": { mcpServers: { notes } },
  }),
  headless: (prompt) => ["--act", prompt],
  latest(home) {
    // An id starts with the time. A subagent's has its parent's in front.
    const ids = readdirSync(join(home, ".cline/data/sessions")).filter((id) => /^\d+_[a-z\d]+$/.test(id));
    return ["--id", ids.sort().at(-1) ?? ""];
  },
  leave: ["hub", "stop"],
  unchecked: (prompt) => [prompt],
  interactive: {
    args: [],
    asking: ["--auto-approve", "false"],
    ready: /scripted/,
    question: /Approve/,
    interrupt: ["Escape"],
  },
  write: (path, new_text) => ({ name: "editor", input: { path, new_text } }),
  edit: (path, old_text, new_text) => ({ name: "editor", input: { path, old_text, new_text } }),
  shell: (command) => ({ name: "run_commands", input: { commands: [command] } }),
  background: (command) => ({ name: "run_commands", input: { commands: [detached(command)] } }),
  subagent: (task) => ({ name: "spawn_agent", input: { systemPrompt: description, task } }),
  mcp: (path, text) => ({ name: "notes__save", input: { path, text } }),
};

export const drivers = [claude, codex, gemini, copilot, opencode, pi, qwen, cline];

/** Those that speak the Agent Client Protocol. */
export const hostable = drivers.filter(({ program }) => adapterNamed(program).hosting);

/** How a conversation of this agent is forked. */
export function forkingWay({ program }: Driver) {
  return ["gemini", "qwen", "cline"].includes(program) ? "replay" : "native";
}

/** A command that every agent asks about. */
export function doubtful(agent: Driver, path: string) {
  const { name, input } = agent.shell(`node -p 1 > ${path}`);
  const escalation = agent === codex && {
    sandbox_permissions: "require_escalated",
    justification: "It writes",
  };
  return { name, input: { ...(input as object), ...escalation } };
}
