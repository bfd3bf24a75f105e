import { execFileSync } from "node:child_process";
import { linkSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { type ActionRequest, openWorkspace, type Workspace } from "../../src/library/index.ts";
import {
  afterTurn,
  type Files,
  firstFiles,
  HARD_LINKED,
  lay,
  onDisk,
  pictureOf,
  withPersonsWork,
} from "./files.ts";
import type { Dice } from "./run.ts";
import type { Call } from "./victim.ts";

/** A project on the brink of an operation, and what that must come to. The model is files.ts, not an earlier run. */
export interface Scene {
  root: string;
  home: string;
  method: string;
  request?: unknown;
  /** What the process that does the operation has done before. */
  first?: string;
  old: Files;
  wanted: Files;
  /** What `restore` must be able to give afterwards, by checkpoint. */
  seen: Record<string, Files>;
  /** Goes on from wherever the operation stopped, until the files are as wanted. */
  finish(call: Call): Promise<unknown>;
  /** Then brings the old files back. */
  takeBack(call: Call): Promise<unknown>;
}

const thread = "agent";
const nothing = () => Promise.resolve();

async function act(call: Call, request: ActionRequest) {
  expect((await call("apply", { request })).left, request.verb).toEqual([]);
}

async function expectUndoable(call: Call, root: string, before: Files) {
  await call("apply", { request: { verb: "undo", unsure: true } });
  expect(onDisk(root), "the latest turn can be undone").toEqual(pictureOf(before));
  await act(call, { verb: "redo" });
}

class Stage {
  readonly root: string;
  readonly home: string;
  readonly seen: Scene["seen"] = {};
  readonly env: Record<string, string | undefined>;
  files: Files;
  readonly random: Dice;
  #workspace: Workspace | undefined;

  constructor(folder: string, random: Dice) {
    [this.root, this.home, this.random] = [join(folder, "project"), join(folder, "data"), random];
    this.env = { PATH: process.env.PATH, HOME: folder };
    rmSync(folder, { recursive: true, force: true });
    mkdirSync(this.root, { recursive: true });
    lay(this.root, new Map(), (this.files = firstFiles(random)));
    linkSync(join(this.root, HARD_LINKED), join(folder, HARD_LINKED));
  }

  async workspace() {
    return (this.#workspace ??= await openWorkspace(this.root, { home: this.home }));
  }

  become(files: Files) {
    lay(this.root, this.files, files);
    this.files = files;
  }

  /** Gives the files as they were before it. */
  async beginTurn(n: number) {
    await (await this.workspace()).beginTurn({ thread });
    this.become(afterTurn((this.seen[n] = this.files), n, this.random));
    return this.seen[n];
  }

  /** Two turns, and then a person's work that has not been captured. Gives that work over the files before each turn. */
  async twoTurns() {
    const before: Files[] = [];
    for (const n of [1, 2]) {
      before.push(withPersonsWork(await this.beginTurn(n)));
      await (await this.workspace()).endTurn({ thread });
    }
    this.become(withPersonsWork(this.files));
    return before as [Files, Files];
  }

  /** Another thread adds a first line to a file, and a person then adds three last ones. */
  async savesAfterAnEdit(path: string) {
    const workspace = await this.workspace();
    const edit = (before: string, after: string) => {
      const { bytes } = this.files.get(path) as { bytes: Buffer };
      const edited = { bytes: Buffer.from(before + bytes.toString() + after), mode: 0o644 };
      this.become(new Map(this.files).set(path, edited));
    };
    await workspace.beginTurn({ thread: "older" });
    edit("older\n", "");
    await workspace.endTurn({ thread: "older" });
    for (const save of [1, 2, 3]) {
      edit("", `save ${save}\n`);
      await workspace.capture();
    }
  }

  async scene(method: string, request: unknown, wanted = this.files): Promise<Scene> {
    await this.#workspace?.close();
    const { root, home, files: old, seen } = this;
    return { root, home, method, request, old, wanted, seen, finish: nothing, takeBack: nothing };
  }

  async action(request: ActionRequest, wanted: Files, id?: string): Promise<Scene> {
    return {
      ...(await this.scene("apply", { request, id }, wanted)),
      finish: (call) => act(call, request),
      async takeBack(call) {
        for (const { id: action } of (await call("actions")).toReversed())
          await act(call, { verb: "redo", action });
      },
    };
  }
}

const SCENES: Record<string, (stage: Stage) => Promise<Scene>> = {
  async "first capture"(stage) {
    return { ...(await stage.scene("beginTurn", { thread })), takeBack: (call) => call("checkpoint") };
  },
  async capture(stage) {
    const before = await stage.beginTurn(1);
    return {
      ...(await stage.scene("endTurn", { thread })),
      async takeBack(call) {
        await call("endTurn", { thread });
        await expectUndoable(call, stage.root, before);
      },
    };
  },
  async undo(stage) {
    const [, beforeSecond] = await stage.twoTurns();
    return stage.action({ verb: "undo", thread, turn: 2 }, beforeSecond);
  },
  async rewind(stage) {
    const [beforeFirst] = await stage.twoTurns();
    return stage.action({ verb: "rewind", thread, turn: 1, what: "both" }, beforeFirst);
  },
  /** Of a plan that overwrites the person's work too. */
  async apply(stage) {
    await stage.twoTurns();
    const plan = await (await stage.workspace()).plan({ verb: "restore", thread, checkpoint: "2" });
    return stage.action(plan.request, stage.seen[2]!, plan.id);
  },
  async "worktree apply"(stage) {
    const script =
      "git init -q; git add -A; git -c user.name=Test -c user.email=test@example.com commit -qm first";
    execFileSync("sh", ["-ec", script], { cwd: stage.root, env: stage.env });
    const { root } = await (await stage.workspace()).newWorktree({ thread }, { env: stage.env });
    const [first, request] = [stage.files, { request: { way: "apply" } } as const];
    const second = afterTurn(first, 1, stage.random);
    const worktree = await openWorkspace(root, { home: stage.home });
    await worktree.beginTurn({ thread }, { env: stage.env });
    lay(root, first, second);
    await worktree.endTurn().finally(() => worktree.close());
    stage.become(withPersonsWork(first));
    const apply = async (call: Call) =>
      expect((await call("applyWorktree", request)).left, "apply").toEqual([]);
    return {
      ...(await stage.scene("applyWorktree", request, withPersonsWork(second))),
      finish: apply,
      async takeBack(call) {
        // What was applied must be known as that, or the worktree's next changes would conflict with it.
        const third = afterTurn(second, 2, stage.random);
        lay(root, second, third);
        await apply(call);
        expect(onDisk(stage.root)).toEqual(pictureOf(withPersonsWork(third)));
        await act(call, { verb: "rewind", thread: `applied-${thread}`, turn: 1 });
      },
    };
  },
  /** It drops the first turn, which is kept, from under the second, which is pending and stored as its deltas. It folds the saves after an older edit. */
  async gc(stage) {
    await stage.savesAfterAnEdit("untouched.txt");
    const [, beforeSecond] = await stage.twoTurns();
    const workspace = await stage.workspace();
    await workspace.apply({ request: { verb: "keep", thread, turn: 1 } });
    const { versions } = await workspace.check();
    await workspace.setConfig({ key: "retention.days", value: 1e-12 });
    return {
      ...(await stage.scene("gc", {})),
      seen: {},
      async takeBack(call) {
        await call("gc");
        expect((await call("check")).versions, "the first turn has gone").toBeLessThan(versions);
        const saves = (await call("events")).filter(({ paths }) => paths?.includes("untouched.txt"));
        expect(saves, "the older edit and one fold are left").toHaveLength(2);
        await expectUndoable(call, stage.root, beforeSecond);
      },
    };
  },
  async forget(stage) {
    const [[, beforeSecond], path] = [await stage.twoTurns(), "src/edited.txt"];
    const request = { what: "paths" as const, paths: [path], past: true };
    return {
      ...(await stage.scene("forget", request)),
      seen: {},
      async takeBack(call) {
        if ((await call("diff")).files.some((file) => file.path === path)) await call("forget", request);
        await expectUndoable(call, stage.root, new Map(beforeSecond).set(path, stage.files.get(path)!));
      },
    };
  },
  /** Closing packs what was captured, as an idle daemon does. */
  async packing(stage) {
    await stage.twoTurns();
    stage.become(afterTurn(stage.files, 3, stage.random));
    return { ...(await stage.scene("close", undefined)), first: "capture" };
  },
};

export const OPERATIONS = Object.keys(SCENES);

export function aScene(operation: string, folder: string, random: Dice) {
  return SCENES[operation]!(new Stage(folder, random));
}
