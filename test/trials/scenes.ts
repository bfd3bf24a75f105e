import { linkSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { type ActionRequest, openWorkspace, type Workspace } from "../../src/engine/index.ts";
import { afterTurn, type Files, firstFiles, HARD_LINKED, lay, withPersonsWork } from "./files.ts";
import type { Dice } from "./run.ts";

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
}

const thread = "agent";

class Stage {
  readonly root: string;
  readonly home: string;
  readonly seen: Scene["seen"] = {};
  files: Files;
  readonly random: Dice;
  #workspace: Workspace | undefined;

  constructor(folder: string, random: Dice) {
    [this.root, this.home, this.random] = [join(folder, "project"), join(folder, "data"), random];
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

  async scene(method: string, request: unknown, wanted = this.files): Promise<Scene> {
    await this.#workspace?.close();
    return { root: this.root, home: this.home, method, request, old: this.files, wanted, seen: this.seen };
  }

  action(request: ActionRequest, wanted: Files) {
    return this.scene("apply", { request }, wanted);
  }
}

const SCENES: Record<string, (stage: Stage) => Promise<Scene>> = {
  "first capture": (stage) => stage.scene("beginTurn", { thread }),
  async capture(stage) {
    await stage.beginTurn(1);
    return stage.scene("endTurn", { thread });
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
    return stage.scene("apply", { request: plan.request, id: plan.id }, stage.seen[2]);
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
