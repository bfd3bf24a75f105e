import {
  chmodSync,
  existsSync,
  linkSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { parse } from "smol-toml";
import { expect, test } from "vitest";
import { aMachine, QUIET } from "./machine.ts";

const ALL = "claude codex gemini copilot opencode pi qwen cline";
const SETTINGS = ".claude/settings.json";
const theirs = '\uFEFF{\r\n\t// mine\r\n\t"model": "opus", // the best\r\n\t"hooks": {},\r\n}\r\n';

test("setup takes the agents that it finds, shows its plan, and writes nothing unasked", async () => {
  const machine = await aMachine();
  expect(await machine.attempt("setup --yes")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("No coding agent"),
  });

  machine.writeHome(SETTINGS, theirs);
  machine.writeHome("bin/codex", "");
  chmodSync(machine.inHome("bin/codex"), 0o755);
  machine.env.PATH += `:${machine.inHome("bin")}`;
  expect((await machine.attempt("setup --no-mcp --dry-run")).stdout).not.toContain("MCP");
  const unasked = await machine.attempt("setup");
  expect(unasked.code).toBe(3);
  expect(unasked.stdout).toBe(
    "Claude Code  add keepundo's hooks to ~/.claude/settings.json; the rest stays as it is\n" +
      "             register the MCP server in ~/.claude.json\n" +
      "             add the rubber-duck command in ~/.claude/commands/rubber-duck.md\n" +
      "Codex        create ~/.codex/hooks.json with keepundo's hooks\n" +
      "             register the MCP server in ~/.codex/config.toml\n" +
      "             add the rubber-duck command in ~/.codex/skills/rubber-duck/SKILL.md\n",
  );
  expect((await machine.keepundo("setup --dry-run")).stdout).toContain("keepundo-hook' codex Stop");
  expect([
    machine.readHome(SETTINGS),
    existsSync(machine.inHome(".codex")),
    existsSync(machine.data),
  ]).toEqual([theirs, false, false]);

  const { stdout } = await machine.keepundo("setup --yes");
  expect(stdout).toMatch(/Codex needs one more step.*trust/);
  expect(stdout).toContain("capture.exclude");
});

test("a second setup changes nothing, and removal leaves the home folder as it was", async () => {
  const machine = await aMachine();
  machine.writeHome(SETTINGS, theirs);
  machine.writeHome(".gemini/settings.json", "{}\n");
  const listing = () =>
    machine.person("cd && find . -type d | sort && find . -type f -exec cksum {} + | sort");
  const before = await listing();

  await machine.keepundo(`setup ${ALL} --yes`);
  const [installed, stats] = [await listing(), statSync(machine.inHome(SETTINGS))];
  expect(await machine.json(`setup ${ALL}`)).toMatchObject({ result: "nothing" });
  expect([await listing(), statSync(machine.inHome(SETTINGS)).mtimeMs]).toEqual([installed, stats.mtimeMs]);

  const command = machine.commandOf("Stop");
  await machine.keepundo("setup --remove --yes");
  expect(await listing()).toBe(before);
  // An agent that is still running has not heard of the removal.
  expect(await machine.pipe(command, "{}")).toEqual(QUIET);
});

test("CLAUDE_CONFIG_DIR moves the MCP server's file, even when it names the usual folder", async () => {
  const machine = await aMachine();
  await machine.attempt("setup claude --yes", { CLAUDE_CONFIG_DIR: machine.inHome(".claude") });
  expect(machine.readHome(".claude/.claude.json")).toContain("keepundo");
});

test("/rubber-duck comes with the MCP server, and the user's own is neither overwritten nor removed", async () => {
  const machine = await aMachine();
  const [mine, ours] = [".claude/commands/rubber-duck.md", ".gemini/commands/rubber-duck.toml"];
  machine.writeHome(mine, "Quack, and ask keepundo\n");
  await machine.keepundo("setup claude gemini --no-mcp --yes");
  expect(existsSync(machine.inHome(ours))).toBe(false);

  expect((await machine.keepundo("setup claude gemini --yes")).stdout).toContain(`leave your own ~/${mine}`);
  expect(parse(machine.readHome(ours)).prompt).toMatch(/second_opinion.*\{\{args\}\}/s);
  await machine.keepundo("setup --remove --yes");
  expect([machine.readHome(mine), existsSync(machine.inHome(".gemini"))]).toEqual([
    "Quack, and ask keepundo\n",
    false,
  ]);
});

test("removing one agent leaves the others working", async () => {
  const machine = await aMachine();
  await machine.keepundo("setup claude gemini --yes");
  await machine.keepundo("setup gemini --remove --yes");
  await machine.fire("UserPromptSubmit", { prompt: "still here" });
  expect(await machine.turns()).toMatchObject([{ prompt: "still here" }]);
  expect(existsSync(machine.inHome(".gemini"))).toBe(false);
});

test("links to a config, and its mode, stay", async () => {
  const machine = await aMachine();
  machine.writeHome("dotfiles/claude.json", theirs);
  machine.writeHome(".gemini/settings.json", "{}");
  for (const folder of [".claude", ".codex"]) mkdirSync(machine.inHome(folder));
  chmodSync(machine.inHome("dotfiles/claude.json"), 0o660);
  symlinkSync("../dotfiles/claude.json", machine.inHome(SETTINGS));
  symlinkSync("../dotfiles/not-yet.json", machine.inHome(".codex/hooks.json"));
  linkSync(machine.inHome(".gemini/settings.json"), machine.inHome("dotfiles/gemini.json"));

  await machine.keepundo("setup --yes");
  for (const name of readdirSync(machine.inHome("dotfiles")))
    expect(machine.readHome(`dotfiles/${name}`)).toContain("keepundo-hook");
  expect(readdirSync(machine.inHome("dotfiles"))).toHaveLength(3);
  await machine.keepundo("setup --remove --yes");
  for (const name of [SETTINGS, ".codex/hooks.json"])
    expect(lstatSync(machine.inHome(name)).isSymbolicLink()).toBe(true);
  expect([machine.readHome(SETTINGS), statSync(machine.inHome(SETTINGS)).mode & 0o777]).toEqual([
    theirs,
    0o660,
  ]);
});

test("the agents' own variables place their configs, and removal finds them without", async () => {
  const machine = await aMachine();
  const variables = [
    "CLAUDE_CONFIG_DIR",
    "CODEX_HOME",
    "GEMINI_CLI_HOME",
    "COPILOT_HOME",
    "XDG_CONFIG_HOME",
    "PI_CODING_AGENT_DIR",
    "QWEN_HOME",
    "CLINE_DIR",
  ];
  await machine.attempt(
    `setup ${ALL} --yes`,
    Object.fromEntries(variables.map((name, index) => [name, machine.inHome(`${index}`)])),
  );
  expect((await machine.person("cd && grep -rl keepundo-hook . | sort")).trim().split("\n")).toEqual([
    "./0/settings.json",
    "./1/hooks.json",
    "./2/.gemini/settings.json",
    "./3/hooks/keepundo.json",
    "./4/opencode/plugins/keepundo.js",
    "./5/extensions/keepundo.js",
    "./6/settings.json",
    "./7/hooks/PreToolUse.zsh",
    "./7/plugins/keepundo.js",
  ]);
  await machine.keepundo("setup --remove --yes");
  expect(readdirSync(machine.inHome(""))).toEqual([".gitconfig"]);
});

test.each([
  ["a missing comma", '{\n  "a": 1\n  "b": 2\n}', 0o644, "settings.json, line 3: comma expected"],
  ["UTF-16", Buffer.from("\uFEFF{}", "utf16le"), 0o644, "is not UTF-8"],
  ["no leave to write", "{}", 0o444, "is read-only"],
])("a config with %s is left alone, and the other agents are set up", async (_, content, mode, message) => {
  const machine = await aMachine();
  machine.writeHome(SETTINGS, content);
  chmodSync(machine.inHome(SETTINGS), mode);
  expect(await machine.attempt("setup claude gemini --yes")).toMatchObject({
    code: 3,
    stdout: expect.stringContaining(message),
  });
  expect(machine.readHome(SETTINGS)).toBe(content.toString());
  expect(machine.readHome(".gemini/settings.json")).toContain("keepundo-hook");
  expect((await machine.attempt("setup claude --yes")).code).toBe(1);
});

test("a file of our name that is not ours is neither overwritten nor removed", async () => {
  const machine = await aMachine();
  machine.writeHome(".copilot/hooks/keepundo.json", '{"version": 1}');
  expect((await machine.json("setup copilot --yes")).error.message).toContain("was not written by keepundo");
  await machine.keepundo("setup --remove --yes");
  expect(machine.readHome(".copilot/hooks/keepundo.json")).toBe('{"version": 1}');
});

test("an unknown agent is a usage error", async () => {
  const machine = await aMachine();
  expect(await machine.attempt("setup claude clod --yes")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('"clod"'),
  });
  expect(existsSync(machine.inHome(".claude"))).toBe(false);
});
