import { parseCmd } from "../cmd/parse.ts";
import { parsePowerShell } from "../powershell/parse.ts";
import { parse } from "./parse.ts";
import type { Shell } from "./shells.ts";
import { opaque, sequence, type ShellNode } from "./tree.ts";

export const NOT_POWERSHELL = "cannot be parsed as PowerShell";

/** A script in any of the shells' languages, as one kind of tree. */
export function treeOf(source: string, shell: Shell, depth: number): ShellNode {
  if (shell === "bash") return parse(source, depth);
  if (shell === "cmd") return parseCmd(source, depth);
  const { tree, isValid } = parsePowerShell(source, depth);
  return isValid ? tree : sequence([opaque(NOT_POWERSHELL), tree]);
}
