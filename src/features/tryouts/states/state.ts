import { z } from "zod";
import { versionOf } from "../../../engine/core/versions.ts";
import { always, declareCall } from "../../../engine/core/call.ts";
import type { Core } from "../../../engine/core/core.ts";
import { Unlocked } from "../../../engine/core/unlocked.ts";
import { capture } from "../../../engine/recording/capture.ts";
import { isLockFile } from "../../../engine/recording/generated.ts";
import * as field from "../../../engine/views/fields.ts";
import { childOf, nameOf, parentOf } from "../../../history/path.ts";
import { contentKey } from "../../../history/version.ts";
import { state, type TriedState } from "../requests.ts";
import type { StateFile, StateView } from "../views.ts";
import type { Built } from "./built.ts";
import { asInHead, offeredToGit } from "./committed.ts";
import { pathsChangedPast } from "./cuts.ts";
import { afterTurn, atCut, beforeTurn } from "./past.ts";
import { afterAction, without } from "./undone.ts";

const JAVASCRIPT_LOCK = /^(package-lock|npm-shrinkwrap|pnpm-lock|yarn|bun)\./;
const PINNED_REQUIREMENTS = /^requirements.*\.txt$/;

/**
 * A state of the workspace. Law: whatever the disk has held at any time from the event `since` until now, these files
 * on top of it make the state.
 */
export const tryoutState = declareCall({
  request: z.object({ state, since: z.int().min(0) }),
  openTo: "programs",
  isRepeatable: always,
  async run(core, request): Promise<StateView | Unlocked<StateView>> {
    await capture(core);
    const made = await built(core, request.state);
    if (request.state.of !== "commit" || made.refusal) return viewOf(core, made, request.since);
    const place = { env: core.env, cwd: core.root };
    return new Unlocked(async (locked) => {
      const targets = new Map([...(await asInHead(place)), ...made.targets]);
      return locked(() => viewOf(core, { ...made, targets }, request.since));
    });
  },
});

/** The stored bytes of a state's files, in base64. */
export const tryoutBytes = declareCall({
  request: z.object({ blobs: z.array(field.name) }),
  openTo: "programs",
  isRepeatable: always,
  run: ({ store }, { blobs }): string[] => blobs.map((blob) => store.blobs.read({ blob }).toString("base64")),
});

function built(core: Core, wanted: TriedState): Built | Promise<Built> {
  switch (wanted.of) {
    case "today":
      return { subject: "today's files", targets: new Map(), notes: [] };
    case "before":
      return beforeTurn(core, wanted.thread, wanted.turn);
    case "after":
      return afterTurn(core, wanted.thread, wanted.turn);
    case "cut":
      return atCut(core, wanted);
    case "without":
      return without(core, wanted);
    case "action":
      return afterAction(core, wanted.request);
    case "commit":
      return offeredToGit(core, wanted.request);
  }
}

function viewOf(core: Core, { targets, notes, ...about }: Built, since: number): StateView {
  const { history, tree } = core;
  const paths = new Set([...targets.keys(), ...pathsChangedPast(history, { moment: since })]);
  const files = [...paths].flatMap((path): StateFile | [] => {
    const today = tree.versionAt(path);
    const target = targets.get(path) ?? today;
    // What is not covered, such as the installed packages, is today's in every state.
    if (target.kind === "uncovered" || (target.kind === "absent" && today.kind === "uncovered")) return [];
    if (target.kind !== "new-file") return { path, version: target };
    const version = versionOf(core, target);
    return version.kind === "file" ? { path, version, base64: target.bytes.toString("base64") } : [];
  });
  const otherLocks = files.filter(
    ({ path, version }) =>
      pinsInstalled(core, path) && contentKey(version) !== contentKey(tree.versionAt(path)),
  );
  const lockNotes = otherLocks.map(
    ({ path }) => `${path} is not today's, but the installed packages are. They may not match.`,
  );
  return { ...about, files, notes: [...notes, ...lockNotes] };
}

/** JavaScript's packages lie beside their lock file. Of other kinds we cannot tell whether any are installed. */
function pinsInstalled({ tree }: Core, path: string): boolean {
  if (JAVASCRIPT_LOCK.test(nameOf(path)))
    return ["node_modules", ".pnp.cjs"].some(
      (name) => tree.versionAt(childOf(parentOf(path), name)).kind !== "absent",
    );
  return isLockFile(path) || PINNED_REQUIREMENTS.test(nameOf(path));
}
