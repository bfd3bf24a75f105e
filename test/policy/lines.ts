// Model-labelled command lines. `further` was written before any rule was, and `later` after all of them.
import { readFileSync } from "node:fs";
import type { CommandClass } from "../../src/policy/index.ts";

function load(name: string): { command: string; class: CommandClass }[] {
  const text = readFileSync(new URL(`lines/${name}.jsonl`, import.meta.url), "utf8");
  return text
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}

export const LINES = { commands: load("commands"), further: load("further"), later: load("later") };

/** Written by another model run, without sight of the rules or their docs. Its labels are kept as they came. */
export const BLIND = load("blind");
