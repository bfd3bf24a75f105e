import {
  chmodSync,
  copyFileSync,
  existsSync,
  mkdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { SILENCE_SECONDS } from "../../src/agents/post.ts";
import type { Installation } from "../../src/agents/setup/installation.ts";
import { nodeLauncher, shellLauncher } from "../../src/agents/setup/scripts.ts";
import { Lock } from "../../src/store/lock.ts";
import { CLI } from "../support/project.ts";
import { aMachine, QUIET, withClaude } from "./machine.ts";

type Machine = Awaited<ReturnType<typeof aMachine>>;

const launcherOf = ({ data }: Machine) => join(data, "hooks/keepundo-hook");
const installationOf = ({ data }: Machine): Installation =>
  JSON.parse(readFileSync(join(data, "hooks/installation.json"), "utf8"));

/** One whole turn, which must be recorded and summed up. */
async function expectATurn(machine: Machine, prompt: string, env = {}) {
  expect(await machine.fire("UserPromptSubmit", { prompt }, env)).toEqual(QUIET);
  expect(await machine.bash("echo x >> a.txt")).toEqual([QUIET, QUIET]);
  expect(JSON.parse((await machine.fire("Stop")).stdout).systemMessage).toMatch(
    /^keepundo: 1 file changed, \+1 -0\. Review/,
  );
  expect(await machine.turns()).toContainEqual(expect.objectContaining({ prompt, gaps: [] }));
}

test.each([
  ["the client that setup picks", {}],
  ["curl", { perl: undefined }],
])("with %s, a hook starts the daemon, and from then on no Node", async (_, clients) => {
  const machine = await withClaude();
  const node = join(machine.base, "counted-node");
  writeFileSync(node, `#!/bin/sh\necho started >> "$0.log"\nexec '${process.execPath}' "$@"\n`, {
    mode: 0o755,
  });
  writeFileSync(launcherOf(machine), shellLauncher({ ...installationOf(machine), node, ...clients }));
  await expectATurn(machine, `quotes ' " $HOME \\n %s, 漢字\nand ${"much ".repeat(10_000)}`);
  expect(readFileSync(`${node}.log`, "utf8")).toBe("started\n");
});

test("a daemon that is busy for long is not taken for one that hangs, by any client", async () => {
  const machine = await withClaude();
  const lock = new Lock(join((await machine.json("status")).store.folder, "lock.db"));
  await lock.acquire(5000);
  const hooks = [{}, { perl: undefined }, { perl: undefined, curl: undefined }].map((clients, index) => {
    writeFileSync(
      `${launcherOf(machine)}${index}`,
      shellLauncher({ ...installationOf(machine), ...clients }),
    );
    const payload = JSON.stringify({ session_id: `${index}`, cwd: machine.root, prompt: "go" });
    return machine.pipe(`sh '${launcherOf(machine)}${index}' claude UserPromptSubmit`, payload);
  });
  await sleep((SILENCE_SECONDS + 3) * 1000);
  lock.release();
  lock.close();
  expect(await Promise.all(hooks)).toEqual([QUIET, QUIET, QUIET]);
  expect(await machine.json("status")).toMatchObject({
    gaps: [],
    threads: hooks.map(() => ({ turns: 1, gaps: [] })),
  });
});

test("with neither Perl nor curl, Node does it all", async () => {
  const machine = await withClaude();
  writeFileSync(
    launcherOf(machine),
    shellLauncher({ ...installationOf(machine), perl: undefined, curl: undefined }),
  );
  await expectATurn(machine, "go");
});

test("the launcher for Windows works", async () => {
  const machine = await withClaude();
  writeFileSync(`${launcherOf(machine)}.cjs`, nodeLauncher(installationOf(machine)));
  writeFileSync(launcherOf(machine), `exec '${process.execPath}' "$0.cjs" "$@"`);
  await expectATurn(machine, "go");
});

test("a data folder with an odd or a long name works", async () => {
  const machine = await aMachine();
  machine.env.KEEPUNDO_HOME = join(machine.base, `it's a "$home" é`, "long".repeat(30));
  await machine.keepundo("setup claude --yes");
  await expectATurn(machine, "go");
  expect((await machine.json("setup claude")).result).toBe("nothing");
});

test("a project that selects another Node, or sets its options, changes nothing", async () => {
  const machine = await withClaude();
  machine.writeHome("bin/node", "#!/bin/sh\nexit 9\n");
  chmodSync(machine.inHome("bin/node"), 0o755);
  await expectATurn(machine, "go", {
    PATH: `${machine.inHome("bin")}:/usr/bin:/bin`,
    NODE_OPTIONS: "--require=./missing.js",
  });
});

test("when the Node that ran setup is gone, the one on PATH takes over", async () => {
  const machine = await aMachine();
  const [old, bin] = [join(machine.base, "old-node"), join(machine.base, "bin")];
  copyFileSync(process.execPath, old);
  await machine.exec(old, [CLI, "setup", "claude", "--yes"]);
  rmSync(old);
  mkdirSync(bin);
  symlinkSync(process.execPath, join(bin, "node"));
  await expectATurn(machine, "go", { PATH: `${bin}:/usr/bin:/bin` });
  expect(installationOf(machine).node).toBe(process.execPath);
});

test("an upgrade in place replaces the daemon, and no event is lost", async () => {
  const machine = await aMachine();
  const cli = machine.install("package");
  await machine.exec(process.execPath, [cli, "setup", "claude", "--yes"]);
  const daemon = async () => (await machine.fire("Stop", '{"keepundo":"probe"}')).stdout;
  const old = await daemon();
  await machine.fire("UserPromptSubmit", { prompt: "go" });

  rmSync(join(machine.base, "package"), { recursive: true });
  machine.install("package");
  await machine.bash("echo x > a.txt");
  await machine.fire("Stop");
  expect(await daemon()).not.toBe(old);
  expect(await machine.turns()).toMatchObject([
    { files: [{ path: "a.txt", certainty: "observed" }], gaps: [] },
  ]);
});

test("an upgrade that moves keepundo is found on PATH, and the agent's config stays as it is", async () => {
  const machine = await aMachine();
  await machine.exec(process.execPath, [machine.install("old"), "setup", "claude", "--yes"]);
  rmSync(join(machine.base, "old"), { recursive: true });
  const [cli, bin] = [machine.install("new"), join(machine.base, "bin")];
  chmodSync(cli, 0o755);
  mkdirSync(bin);
  symlinkSync(cli, join(bin, "keepundo"));

  await expectATurn(machine, "go", { PATH: `${bin}:/usr/bin:/bin` });
  expect(installationOf(machine).entry).toBe(cli);
  expect((await machine.json("setup claude --dry-run")).agents).toMatchObject([{ change: "none" }]);
});

test("once keepundo is uninstalled, and once its data is gone too, hooks do nothing", async () => {
  const machine = await aMachine();
  await machine.exec(process.execPath, [machine.install("package"), "setup", "claude", "opencode", "--yes"]);
  rmSync(join(machine.base, "package"), { recursive: true });
  copyFileSync(machine.inHome(".config/opencode/plugins/keepundo.js"), machine.inHome("plugin.mjs"));
  const load = `import("${machine.inHome("plugin.mjs")}").then((m) => m.Keepundo({ directory: "." })).then(console.log)`;

  for (const _ of ["package", "data"]) {
    expect(await machine.fire("UserPromptSubmit", { prompt: "go" })).toEqual(QUIET);
    expect((await machine.exec(process.execPath, ["-e", load])).stdout).toBe("{}\n");
    expect(existsSync(join(machine.data, "daemon.lock"))).toBe(false);
    rmSync(machine.data, { recursive: true, force: true });
  }
});
