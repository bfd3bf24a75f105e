// An attached agent, a person and git at work, through Claude Code's hooks, the daemon and the command line.
import { readdirSync, statSync, watch } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { withClaude } from "../hooks/machine.ts";
import { dice, figure, PATIENCE, RUN, Tally } from "./run.ts";
import { bytesOf, type Script, Worlds } from "./worlds.ts";

/** One tool call: its command, what that does if it is not run as it stands, and what the person saves meanwhile. */
interface Call {
  command: string;
  does?: Script;
  saves?: Script;
}

const MOST_FILES = 14;
const FIRST_FILES = { ".gitignore": "*.local\n/d*/data/\n" };
const isIgnored = (path: string) => /\.local$|^d\d+\/data\//.test(path);
const isText = (path: string) => !isIgnored(path);

/** What an agent can do. Each changes the model, and gives its calls, or nothing if there is no file to do it to. */
const DEEDS: Record<string, (worlds: Worlds) => Call[] | undefined> = {
  "edits beside a save"(worlds) {
    const path = worlds.pick(isText);
    const does = path && worlds.agentEdits(path);
    return does
      ? [{ command: `${does} && npm test`, does, saves: worlds.personEdits((each) => each !== path) }]
      : undefined;
  },
  "tests with saves": (worlds) => [
    {
      command: "npm test",
      does: ":",
      saves: `${worlds.personEdits()}; ${worlds.personCreates("mine-#.txt")}`,
    },
  ],
  "stashes popped and edited"(worlds) {
    const path = worlds.pick(isText);
    return path
      ? [{ command: "git stash -u" }, { command: `git stash pop && ${worlds.agentEdits(path)}` }]
      : undefined;
  },
  "stashes popped and renamed"(worlds) {
    const [from, to] = [worlds.pick(isText), worlds.newPath("moved-#.txt")];
    if (!from) return undefined;
    worlds.agentMoves(from, to);
    return [
      { command: "git stash -u" },
      { command: `git stash pop && mv ${from} ${to} && ${worlds.agentEdits(to)}` },
    ];
  },
  "ignored files edited"(worlds) {
    const path = worlds.pick(isIgnored);
    return path ? [{ command: worlds.agentEdits(path) }] : undefined;
  },
  "ignored files moved into view"(worlds) {
    const [from, to] = [worlds.pick(isIgnored), worlds.newPath("shown-#.txt")];
    if (!from) return undefined;
    worlds.agentMoves(from, to);
    return [{ command: `mv ${from} ${to} && ${worlds.agentEdits(to)}` }];
  },
  "ignored folders copied and removed"(worlds) {
    const [from, to] = [worlds.pick((path) => /^d\d+\//.test(path))?.split("/")[0], worlds.newPath("e#")];
    if (from) worlds.agentMoves(from, to);
    return from ? [{ command: `cp -r ${from} ${to} && rm -r ${from}` }] : undefined;
  },
  "ignored paths removed"(worlds) {
    const path = worlds.pick(isIgnored)?.replace(/(?<=\/data)\/.*/, "");
    if (path) worlds.agentMoves(path);
    return path ? [{ command: `rm -rf ${path}` }] : undefined;
  },
};

test.runIf(process.platform === "linux")(
  "an undo gives the files as they would be without the turn, whenever the daemon is killed",
  { timeout: PATIENCE },
  async () => {
    const machine = await withClaude(FIRST_FILES);
    const random = dice("workday");
    const [worlds, done, story] = [new Worlds(random), new Tally(), [] as string[]];
    const shell = (who: string, script: Script) => (story.push(`${who}: ${script}`), machine.person(script));
    const daemon = async (): Promise<number> => (await machine.json("status")).daemon.pid;
    // Asking for the daemon makes a capture, so it is asked only between turns, and killed once in each.
    let pid: number | undefined;
    const kill = (when: string) => {
      if (pid === undefined) return;
      process.kill(pid, "SIGKILL");
      pid = undefined;
      story.push(`kill ${when}`);
      done.add(`kills ${when}`);
    };
    const onDisk = () =>
      Object.fromEntries(
        readdirSync(machine.root, { recursive: true, encoding: "utf8" })
          .filter((path) => !path.startsWith(".git") && statSync(machine.path(path)).isFile())
          .map((path) => [path, machine.read(path)]),
      );

    async function call({ command, does = command, saves }: Call, id: string) {
      const tool = { tool_name: "Bash", tool_input: { command }, tool_use_id: id };
      if (random.below(12) === 0) kill("between calls");
      await machine.fire("PreToolUse", tool);
      await shell(`agent (${command})`, does);
      if (saves) await shell("person, meanwhile", saves);
      if (random.below(8) === 0) kill("during a call");
      await machine.fire("PostToolUse", tool);
    }

    /** Runs an undo or a redo. A kill comes as its first file is touched, or at any time. */
    async function act(verb: string) {
      const how = random.pick(["at a write", "at any time", "never"]);
      const watcher = watch(machine.root, () => how === "at a write" && kill("during a write"));
      const [running, delay] = [machine.attempt(`${verb} --yes`), random.below(300)];
      if (how === "at any time") await sleep(delay).then(() => kill("around an action"));
      const result = await running;
      watcher.close();
      story.push(`${verb}: ${result.stdout}${result.stderr}`);
      return result;
    }

    for (const pattern of ["a#.txt", "b#.txt", "src/c#.txt"])
      await shell("person", worlds.personCreates(pattern));
    await shell("person", "git add -A; git commit -qm more");
    const names = Object.keys(DEEDS);
    for (let round = 1; round <= RUN.rounds; round++) {
      story.length = 0;
      const before = [
        ...["notes-#.txt", random.pick(["#.local", "d#/data/rows"]), "d#/data/rows"].map((pattern) =>
          worlds.personCreates(pattern),
        ),
        worlds.personEdits(isText),
        worlds.personEdits(),
      ];
      await shell("person", before.join("; "));
      pid = await daemon();
      await machine.fire("UserPromptSubmit", { prompt: `round ${round}` });
      let hasSaves = false;
      // Each deed has its turn, so that a short run misses none.
      for (const name of [names[round % names.length]!, random.pick(names), random.pick(names)].slice(
        0,
        1 + random.below(3),
      )) {
        const calls = DEEDS[name]!(worlds) ?? [];
        for (const each of calls) await call(each, worlds.newPath("call-#"));
        hasSaves ||= calls.some(({ saves }) => saves);
        if (calls.length > 0) done.add(name);
      }
      await machine.fire("Stop");
      await shell("person", worlds.personEdits());
      const what = () => `round ${round}:\n${story.join("\n")}`;
      expect(onDisk(), `the model itself, in ${what()}`).toEqual(bytesOf(worlds.withTurn));

      const undo = await act("undo");
      expect(onDisk(), what()).toEqual(bytesOf(worlds.withoutTurn));
      expect(hasSaves ? [0, 3] : [0], what()).toContain(undo.code);
      const redoes = undo.stdout.includes("keepundo redo") && random.below(3) === 0;
      if (redoes) {
        const redo = await act("redo");
        expect([redo.code, onDisk()], what()).toEqual([0, bytesOf(worlds.withTurn)]);
        done.add("redos");
      }
      worlds.goOnFrom(redoes ? worlds.withTurn : worlds.withoutTurn);
      while (worlds.withTurn.size > MOST_FILES)
        await shell("person", worlds.personRemoves(worlds.pick(() => true)!));
      if (random.below(3) === 0) await shell("person", "git add -A; git commit -qm work --allow-empty");
    }
    expect([...done.counts.keys()]).toEqual(
      expect.arrayContaining([...names, expect.stringMatching(/^kills/)]),
    );
    expect(await machine.json("check")).toMatchObject({ ok: true });
    figure(`workday: ${RUN.rounds} turns (${done.summary})`);
  },
);
