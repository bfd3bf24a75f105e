import { parseCmd } from "../cmd/parse.ts";
import { parsePowerShell } from "../powershell/parse.ts";
import { parse } from "./parse.ts";
import type { Shell } from "./shells.ts";
import { opaque, sequence, type ShellNode } from "./tree.ts";

/** A script in any of the shells' languages, as one kind of tree. */
export function treeOf(source: string, shell: Shell, depth: number): ShellNode {
  if (shell === "bash") return parse(source, depth);
  if (shell === "cmd") return parseCmd(source, depth);
  const { tree, isValid } = parsePowerShell(source, depth);
  if (isValid) return tree;
  // PowerShell would run none of it, but the agent may have been set to use Bash.
  const inBash: ShellNode[] =
    depth > 0 ? [] : [{ kind: "in-shell", shell: "bash", body: parse(source, depth) }];
  return sequence([opaque("cannot be parsed as PowerShell"), ...inBash, tree]);
}
