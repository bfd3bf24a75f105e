// Model-labelled command lines. `further` was written before any rule was, and `later` after all of them.
import { readFileSync } from "node:fs";
import type { CommandClass, Shell } from "../../src/policy/index.ts";

function load(name: string): { command: string; class: CommandClass; shell?: Shell }[] {
  const text = readFileSync(new URL(`lines/${name}.jsonl`, import.meta.url), "utf8");
  return text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

export const LINES = { commands: load("commands"), further: load("further"), later: load("later") };

/** Written by another model run, without sight of the rules or their docs. Its labels are kept as they came. */
export const BLIND = load("blind");

/** PowerShell and cmd. The readers' author wrote the first two. `windows-blind` was written without sight of the rules. */
export const WINDOWS_LINES = {
  windows: load("windows"),
  "windows-later": load("windows-later"),
  "windows-blind": load("windows-blind"),
};
