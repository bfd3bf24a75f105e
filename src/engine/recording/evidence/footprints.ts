import { readFileSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { pathIn, resolved } from "../../../disk/paths.ts";
import { ifReadable } from "../../../fault.ts";
import { commandOf, shellOf } from "../../../history/author.ts";
import type { Window } from "../../../history/history.ts";
import type { Core } from "../../core/core.ts";
import { contextOf } from "../../core/policy-context.ts";
import { type CallInput, Footprint, type ProjectAtCall } from "./footprint.ts";

/** A larger file is no script that a person wrote. */
const MAX_SCRIPT_BYTES = 256 * 1024;

/** The calls as the agents gave them. A stored command may be cut short, or be withheld for a secret in it. */
const inputs = new WeakMap<Window, CallInput>();
const footprints = new WeakMap<Window, Footprint>();

export function rememberInput(window: Window, input: CallInput): void {
  inputs.set(window, input);
}

export function forgetInput(window: Window): void {
  inputs.delete(window);
  footprints.delete(window);
}

/**
 * Made by the first capture that finds a change in the window, so a call that changes nothing costs nothing.
 * The tree then still holds the files as the call found them.
 */
export function footprintOf(core: Core, window: Window): Footprint {
  const known = footprints.get(window);
  if (known) return known;
  const { entry } = window;
  const { command = commandOf(window), names } = inputs.get(window) ?? {};
  const input = { command, shell: shellOf(window), names };
  const footprint = footprintFor(core, (entry.kind === "call" && entry.cwd) || ".", input);
  footprints.set(window, footprint);
  return footprint;
}

export function footprintFor(core: Core, cwd: string, input: CallInput): Footprint {
  return new Footprint(surroundingsOf(core), resolved(resolve(core.root, cwd)), input);
}

function surroundingsOf({ root, tree }: Core): ProjectAtCall {
  const disk = contextOf(root, [], []);
  return {
    context: {
      ...disk,
      // What a line reads does not matter here, so no folder is searched for secrets.
      entries: () => [],
      isSecret: () => false,
      list(folder) {
        const path = pathIn(root, folder);
        const kind = path === undefined ? "uncovered" : tree.versionAt(path).kind;
        if (kind === "uncovered" || kind === "link") return disk.list(folder);
        if (path === undefined || kind !== "folder") return undefined;
        // Of an ignored folder, the tree knows only the names that are covered.
        return [
          ...new Set([...tree.namesIn(path), ...((tree.get(path)?.partial && disk.list(folder)) || [])]),
        ];
      },
    },
    read: (file) => ifReadable(() => scriptIn(file)) ?? "",
    existed: (path) => tree.versionAt(path).kind !== "absent",
  };
}

function scriptIn(file: string): string {
  const stats = statSync(file, { throwIfNoEntry: false });
  const text = stats?.isFile() && stats.size <= MAX_SCRIPT_BYTES ? readFileSync(file, "utf8") : "";
  return text.includes("\0") ? "" : text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
}
