import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { obstacles } from "../../src/agents/claude/obstacles.ts";
import { aMachine, withClaude } from "./machine.ts";

type Machine = Awaited<ReturnType<typeof aMachine>>;

const faultsOf = async (machine: Machine) =>
  (await machine.json("doctor")).findings.filter(({ state }: { state: string }) => state === "fault");

function editSettings(machine: Machine, name: string, edit: (settings: { hooks: object }) => object) {
  machine.writeHome(name, JSON.stringify(edit(JSON.parse(machine.readHome(name)))));
}

test("all is well after setup, and doctor's own probe does not count as an event", async () => {
  const machine = await aMachine();
  await machine.keepundo("setup claude codex gemini copilot opencode pi qwen cline --yes");
  await machine.keepundo("doctor");
  await machine.fire("UserPromptSubmit", { prompt: "go" });
  const { stdout } = await machine.keepundo("doctor");
  expect(stdout).toMatch(/ok +Claude Code +hooks reach the daemon; last event just now/);
  expect(stdout.match(/hooks reach the daemon; no event yet/g)).toHaveLength(7);
  for (const subject of ["daemon", "capture", "store", "watcher"])
    expect(stdout).toMatch(new RegExp(`^(ok|note) +${subject} `, "m"));
});

test("an agent that is not set up is a fault only if none is", async () => {
  const machine = await aMachine();
  machine.writeHome(".gemini/settings.json", "{}");
  expect(await faultsOf(machine)).toMatchObject([
    { subject: "Gemini CLI", fix: "Run `keepundo setup gemini`." },
  ]);
  await machine.keepundo("setup claude --yes");
  expect(await faultsOf(machine)).toEqual([]);
});

test.each<[string, (machine: Machine) => void]>([
  [
    "missing or out of date",
    (machine) =>
      editSettings(machine, ".claude/settings.json", ({ hooks }) => ({ hooks: { ...hooks, Stop: [] } })),
  ],
  ["does not reach the daemon", ({ data }) => writeFileSync(join(data, "hooks/keepundo-hook"), "exit 0")],
  ["no longer installed", ({ data }) => writeFileSync(join(data, "hooks/installation.json"), "{")],
])("hooks that are broken (%s) are mended by the fix that doctor gives", async (message, damage) => {
  const machine = await withClaude();
  damage(machine);
  expect(await faultsOf(machine)).toMatchObject([
    { message: expect.stringContaining(message), fix: "Run `keepundo setup claude`." },
  ]);
  await machine.keepundo("setup claude --yes");
  expect(await faultsOf(machine)).toEqual([]);
});

test("hooks that the agent's settings switch off are faults", async () => {
  const machine = await aMachine();
  await machine.keepundo("setup claude gemini --yes");
  editSettings(machine, ".claude/settings.json", (settings) => ({ ...settings, disableAllHooks: true }));
  editSettings(machine, ".gemini/settings.json", (settings) => ({
    ...settings,
    hooksConfig: { disabled: ["keepundo"] },
  }));
  expect(await faultsOf(machine)).toMatchObject([
    { fix: expect.stringContaining("disableAllHooks") },
    { fix: expect.stringContaining("/hooks enable keepundo") },
  ]);
});

test("what switches our hooks off in Pi, Qwen Code and Cline is named", async () => {
  const machine = await aMachine();
  machine.writeHome(".pi/agent/settings.json", '{ "extensions": ["-extensions/keepundo.js"] }');
  machine.writeHome(".qwen/settings.json", '{ "hooks": { "disabled": ["keepundo"] } }');
  const disabledPlugins = [machine.inHome(".cline/plugins/keepundo.js")];
  machine.writeHome(".cline/data/settings/global-settings.json", JSON.stringify({ disabledPlugins }));
  await machine.keepundo("setup pi qwen cline --yes");
  expect(await faultsOf(machine)).toMatchObject(
    ["pi config", "hooks.disabled", "cline config"].map((fix) => ({ fix: expect.stringContaining(fix) })),
  );
});

test("an administrator's settings that let no user's hook run are named", async () => {
  const machine = await aMachine();
  const found = () => obstacles({ folder: machine.inHome(".claude") }, machine.inHome("managed"));
  machine.writeHome("managed/managed-settings.json", '\ufeff{ "allowManagedHooksOnly": true, }\r\n');
  expect(found()).toMatchObject([{ fix: expect.stringContaining("allowManagedHooksOnly") }]);
  machine.writeHome("managed/managed-settings.d/10-team.json", '{ "allowManagedHooksOnly": false }');
  expect(found()).toEqual([]);
});

test("a damaged store is a fault", async () => {
  const machine = await withClaude({ "a.txt": "one\n" });
  await machine.keepundo("checkpoint");
  const { store } = await machine.json("status");
  await machine.keepundo("stop");
  writeFileSync(join(store.folder, "store.db"), "not a database".repeat(999));
  expect(await faultsOf(machine)).toMatchObject([{ subject: "store", fix: expect.any(String) }]);
});
