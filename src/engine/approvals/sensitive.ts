// A command's line does not always tell what it writes. What it turns out to have written is marked afterwards.
import { readdirSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { gitFoldersAt } from "../../git/repository.ts";
import { stampOf } from "../../git/traces.ts";
import type { Entry } from "../../history/entry.ts";
import type { Thread, Turn } from "../../history/history.ts";
import { type Context, whySensitive } from "../../policy/index.ts";
import type { Core } from "../core.ts";
import { pathIn } from "../locate.ts";
import { secretTest } from "../stored-text.ts";
import type { Flag, HunkView } from "../views.ts";
import { ifReadable } from "./context.ts";

/** Sections that everyday commands such as `git push -u` write. */
const ROUTINE_CONFIG = /^\[(branch|remote|submodule) [^\n]*\n(?:[^[\n][^\n]*\n|\n)*/gm;

/** Git's hooks and config are never captured, so they are compared at a turn's two ends. */
const gitControls = new WeakMap<Thread, Map<string, string | undefined>>();

export function sensitiveFlags(core: Core, path: string, hunks: HunkView[]): Flag[] {
  if (hunks.every(({ certainty }) => certainty === "exact")) return [];
  const [root, isSecret] = [core.root, secretTest(core)];
  // A recorded path has no link in it, so the disk is not asked.
  const context: Context = {
    cwd: root,
    workspace: root,
    home: homedir(),
    ownPaths: [],
    isSecret: () => isSecret(path),
    resolve: (each) => each,
    list: () => undefined,
  };
  const why = whySensitive(`./${path}`, context, ifReadable(() => core.fileRules) ?? {});
  return why ? [{ kind: "sensitive-file", message: `A command changed this file, which ${why}.` }] : [];
}

export function watchGitControls({ root }: Core, thread: Thread): void {
  const now = gitControlsIn(root);
  if (now) gitControls.set(thread, now);
}

export function gitControlChanges({ root }: Core, thread: Thread): Entry[] {
  const [before, now] = [gitControls.get(thread), gitControlsIn(root)];
  gitControls.delete(thread);
  if (!before || !now) return [];
  const changed = [...new Set([...before.keys(), ...now.keys()])].filter(
    (file) => before.get(file) !== now.get(file),
  );
  const paths = changed.map((file) => pathIn(root, file) ?? file);
  return paths.length > 0 ? [{ kind: "git-controls", thread: thread.id, paths }] : [];
}

export function turnFlags({ gitControls: paths = [] }: Turn): Flag[] {
  return paths.map((path) => ({
    kind: "sensitive-file",
    message: `${path} changed during this turn. It can make git run a program, and undo does not cover it.`,
  }));
}

function gitControlsIn(root: string): Map<string, string | undefined> | undefined {
  const folder = ifReadable(() => gitFoldersAt(root))?.common;
  if (folder === undefined) return undefined;
  const [config, hooks] = [join(folder, "config"), join(folder, "hooks")];
  const names = ifReadable(() => readdirSync(hooks))?.filter((name) => !name.endsWith(".sample")) ?? [];
  return new Map([
    [config, ifReadable(() => readFileSync(config, "utf8"))?.replace(ROUTINE_CONFIG, "")],
    ...names.map((name) => [join(hooks, name), ifReadable(() => stampOf([join(hooks, name)]))] as const),
  ]);
}
