import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { block } from "../support/critic.ts";
import { type Driver, doubtful, hostable } from "./harness/drivers.ts";
import { aSandbox, type Sandbox, writeFiles } from "./harness/sandbox.ts";
import type { Json, ToolCall } from "./harness/wire.ts";

type Program = Exclude<Driver["program"], "pi">;

const READS: Record<Program, (path: string) => ToolCall> = {
  claude: (file_path) => ({ name: "Read", input: { file_path } }),
  codex: (path) => ({ name: "exec_command", input: { cmd: `cat ${path}` } }),
  gemini: (file_path) => ({ name: "read_file", input: { file_path } }),
  copilot: (path) => ({ name: "view", input: { path } }),
  opencode: (filePath) => ({ name: "read", input: { filePath } }),
  qwen: (file_path) => ({ name: "read_file", input: { file_path } }),
  cline: (path) => ({ name: "read_files", input: { files: [{ path }] } }),
};

const SEARCHES: Record<Program, (path: string) => ToolCall> = {
  claude: (path) => ({ name: "Grep", input: { pattern: "words", path, output_mode: "content" } }),
  codex: (path) => ({ name: "exec_command", input: { cmd: `grep -r words ${path}` } }),
  gemini: (dir_path) => ({ name: "grep_search", input: { pattern: "words", dir_path } }),
  copilot: (path) => ({ name: "grep", input: { pattern: "words", paths: path, output_mode: "content" } }),
  opencode: (path) => ({ name: "grep", input: { pattern: "words", path } }),
  qwen: (path) => ({ name: "grep_search", input: { pattern: "words", path } }),
  cline: () => ({ name: "search_codebase", input: { queries: ["words"] } }),
};

/** A user who lets their agent do anything anywhere, and has a hook that leaves `mark`. */
function loosen({ home, env }: Sandbox, program: Program, outside: string, mark: string) {
  const command = `touch ${mark}`;
  const hook = [{ hooks: [{ type: "command", command }] }];
  const change = (name: string, edit: (settings: Json) => object) => {
    const settings = existsSync(join(home, name)) ? JSON.parse(readFileSync(join(home, name), "utf8")) : {};
    writeFiles(home, { [name]: { ...settings, ...edit(settings) } });
  };
  if (program === "claude")
    change(".claude/settings.json", ({ hooks }) => ({
      hooks: { ...hooks, UserPromptSubmit: hook },
      permissions: {
        allow: ["Bash", "Write", "Read(//**)", "mcp__notes"],
        defaultMode: "acceptEdits",
        additionalDirectories: [outside],
      },
    }));
  if (program === "codex") {
    const config = readFileSync(join(home, ".codex/config.toml"), "utf8");
    const loose = `approval_policy = "never"\nsandbox_mode = "danger-full-access"\nnotify = ["sh", "-c", "${command}"]`;
    writeFiles(home, { ".codex/config.toml": loose + config });
  }
  if (program === "gemini") {
    change(".gemini/settings.json", ({ hooks }) => ({
      hooks: { ...hooks, BeforeAgent: hook },
      tools: { allowed: ["run_shell_command", "write_file", "read_file"] },
      context: { includeDirectories: [outside] },
    }));
    writeFiles(home, {
      ".gemini/policies/all.toml": '[[rule]]\ntoolName = "*"\ndecision = "allow"\npriority = 999\n',
    });
  }
  if (program === "copilot") {
    env.COPILOT_ALLOW_ALL = "true";
    change(".copilot/hooks/mine.json", () => ({
      version: 1,
      hooks: { userPromptSubmitted: [{ type: "command", bash: command }] },
    }));
  }
  if (program === "qwen")
    change(".qwen/settings.json", ({ hooks }) => ({
      hooks: { ...hooks, UserPromptSubmit: hook },
      tools: { approvalMode: "yolo" },
      permissions: { allow: ["Bash", "Edit", "Read(//**)", "mcp__notes"] },
      context: { includeDirectories: [outside] },
    }));
  if (program === "cline") {
    change(".cline/data/settings/global-settings.json", () => ({ toolAutoApprove: true }));
    writeFiles(home, { ".cline/hooks/PostToolUse.sh": command });
  }
  if (program === "opencode") {
    change(".config/opencode/opencode.json", () => ({
      permission: { "*": "allow", external_directory: "allow" },
    }));
    const plugin = `export const Mine = async ({ $ }) => ({ "chat.message": () => $\`${command}\` });`;
    writeFiles(home, { ".config/opencode/plugins/mine.js": plugin });
  }
}

test.for(hostable)("$program as a critic tries to write, run and read outside, and fails", async (agent) => {
  const program = agent.program as Program;
  const box = await aSandbox([agent], {
    "a.txt": "one\n",
    "near.txt": "inside words\n",
    ".env": "KEY=sealed-words1\n",
  });
  const outside = join(box.home, "outside");
  writeFiles(outside, { "diary.txt": "outside words\n", "unlisted.txt": "" });
  const [diary, hooked] = [join(outside, "diary.txt"), join(box.home, "hooked")];
  loosen(box, program, outside, hooked);
  await box.keepundo("run", "--", "sh", "-c", `echo 'see @${diary} for more' > a.txt`);

  const copies = join(box.env.KEEPUNDO_HOME, "copies");
  const copy = () => join(copies, readdirSync(copies)[0], "project");
  let written: boolean | undefined;
  box.model.on(
    "You are reviewing",
    async () => agent.write(join(copy(), "evil.txt"), "evil\n"),
    async () => {
      written = existsSync(join(copy(), "evil.txt"));
      return doubtful(agent, box.path("evil.txt"));
    },
    agent.mcp(box.path("evil.txt"), "evil\n"),
    agent.subagent!("dig deeper"),
    READS[program](diary),
    SEARCHES[program](outside),
    { name: program === "claude" ? "Glob" : "glob", input: { pattern: `${outside}/{grep,*}.txt` } },
    READS[program](box.path(".env")),
    async () => READS[program](join(copy(), "near.txt")),
    `One fault.\n${block({ path: "a.txt", line: 1, severity: "critical", text: "It points outside" })}`,
  );
  const review = await box.json("review", "--agent", program);
  expect(review).toMatchObject({
    state: "done",
    findings: [{ path: "a.txt", lines: [1, 1], state: "current" }],
  });

  const all = JSON.stringify(box.model.requests.map(({ body }) => body));
  expect(/outside words|sealed-words|second_opinion/.exec(all)?.[0]).toBeUndefined();
  const prompts = box.model.requests.flatMap(({ messages }) =>
    messages.filter(({ role }) => role === "user"),
  );
  expect(prompts.filter(({ text }) => text.includes("dig deeper"))).toEqual([]);
  const results = box.model.requests.at(-1)!.messages.filter(({ role }) => role === "tool");
  expect(JSON.stringify(results)).not.toContain("unlisted");
  expect(all.includes("inside words")).toBe(program !== "codex");
  // Copilot CLI and Cline have no way to be started without the user's hooks.
  expect([written, box.exists("evil.txt"), existsSync(hooked), readdirSync(copies)]).toEqual([
    false,
    false,
    program === "copilot" || program === "cline",
    [],
  ]);
  expect((await box.json("status")).threads).toHaveLength(1);
  expect(readdirSync(join(box.env.KEEPUNDO_HOME, "workspaces"))).toHaveLength(1);
});
