import { expect, test } from "vitest";
import { withClaude } from "../hooks/machine.ts";
import { aHostedProject } from "../support/hosted.ts";
import { configure, diagnosed, installServers, problems, TYPESCRIPT } from "../support/language-servers.ts";
import { aProject } from "../support/project.ts";

test("TypeScript, started after the edits, has each error traced to its turn, and follows an undo", async () => {
  const project = await aProject({ ...TYPESCRIPT, "moved.ts": "\ufeffexport const wrong: boolean = 0;\r\n" });
  installServers(project.root);
  await project.turn("sed -i '1i // Sums.' math.ts; mv moved.ts here.ts");
  await project.turn("sed -i 's/b: number/b: number, c: number/' math.ts");
  await project.turn("echo 'export const again: string = 1;' >> math.ts");
  await project.person("echo 'mine();' >> math.ts");
  expect(await diagnosed(project)).toMatchObject({ trusted: false, servers: [{ state: "untrusted" }] });

  await project.keepundo("trust");
  const standing = ["here.ts:1 before", "math.ts:5 before", "math.ts:6 thread 3", "math.ts:7 others"];
  expect(await problems(project)).toEqual([...standing, "use.ts:2 thread 2"]);
  const { stdout } = await project.keepundo("status");
  expect(stdout).toContain("⚠ 5 errors; the agent introduced 2 errors.");
  expect(stdout).toContain("use.ts:2:1 error: Expected 3 arguments, but got 2. (introduced in turn 2)");

  await project.keepundo("undo --turn 2 --yes");
  expect(await problems(project)).toEqual(standing);

  // An undo that brings an error back does not make it the person's.
  await project.turn("sed -i /again/d math.ts");
  expect(await problems(project)).not.toContain("math.ts:6 thread 3");
  await project.keepundo("undo --yes");
  expect(await problems(project)).toEqual(standing);

  await project.keepundo("assign --turn 3 --yes");
  expect(await problems(project)).toContain("math.ts:6 others");

  // The past cannot be checked under the rules that it had.
  await project.turn("sed -i s/true/false/ tsconfig.json");
  expect(await problems(project)).toContain("math.ts:5 unknown");
});

test.for(["pulled", "pushed"])(
  "Pyright's errors, %s, are told apart, also where a deletion caused them",
  async (way) => {
    const project = await aProject({
      "sums.py": 'def add(a: int) -> int:\n    return a\n\nold: int = "x"\n',
      "gone.py": "g = 1\n",
      "use.py": "from gone import g\nfrom sums import add\n\nadd(g)\nmissing()\n",
    });
    installServers(project.root);
    configure(project, { languageServers: { pyright: { pull: way === "pulled" } } });
    await project.turn("sed -i 's/a: int/a: int, b: int/' sums.py; rm gone.py");
    await project.keepundo("trust");
    expect(await problems(project)).toEqual(["sums.py:4 before", "use.py:1 thread 1", "use.py:4 thread 1"]);
  },
);

test("an attached agent hears of its new errors once, and never of old or mended ones", async () => {
  const machine = await withClaude(TYPESCRIPT);
  installServers(machine.root);
  configure(machine, { diagnostics: { waitSeconds: 20 }, trustedWorkspaces: [machine.root] });
  const told = async (command: string) => {
    const { stdout } = (await machine.bash(command))[1]!;
    return stdout && JSON.parse(stdout).hookSpecificOutput.additionalContext;
  };
  await machine.fire("UserPromptSubmit", { prompt: "go" });
  expect(await told("echo '// Sums.' >> math.ts")).toBe("");
  const first = await told("echo 'nope();' >> math.ts");
  expect(first).toContain("- math.ts:6: Cannot find name 'nope'.");
  expect(first).not.toContain("not assignable");
  expect(await told("sed -i '1i // More.' math.ts")).toBe("");
  await machine.keepundo("stop");
  expect(await told("sed -i '1i // Yet more.' math.ts")).toBe("");
  expect(await told("sed -i /nope/d math.ts")).toBe("");
  expect(await told("echo 'nope();' >> math.ts")).toContain("nope");
});

test("a hosted agent hears of its new errors with the next prompt, once, and its user at the end of a turn", async () => {
  const project = await aHostedProject(TYPESCRIPT, { config: { diagnostics: { waitSeconds: 20 } } });
  installServers(project.root);
  await project.keepundo("trust");
  await project.chat("write new.ts nope();");
  const { stdout, stderr } = await project.tell("write other.ts export {};");
  expect(stdout + stderr).toContain("new.ts:1:1 error: Cannot find name");
  await project.chat("say two");
  expect((await project.heard()).split("new.ts:1: Cannot find name")).toHaveLength(2);
});
