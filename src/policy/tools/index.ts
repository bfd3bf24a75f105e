import { ARCHIVES } from "./archives.ts";
import { BUILTINS } from "./builtins.ts";
import { DEVELOPMENT } from "./development.ts";
import { DISKS } from "./disks.ts";
import { FILES } from "./files.ts";
import { FIND } from "./find.ts";
import { GIT } from "./git.ts";
import { INTERPRETERS } from "./interpreters.ts";
import { KEEPUNDO } from "./keepundo.ts";
import type { Rule, Table } from "./rule.ts";
import { SEARCH } from "./search.ts";
import { STREAM_EDITORS } from "./stream-editors.ts";
import { SYSTEM } from "./system.ts";
import { TEXT } from "./text.ts";
import { WINDOWS } from "./windows/programs.ts";
import { WRAPPERS } from "./wrappers.ts";

/** No tool is in two families. */
export const FAMILIES: Table[] = [
  ARCHIVES,
  BUILTINS,
  DEVELOPMENT,
  DISKS,
  FILES,
  FIND,
  GIT,
  INTERPRETERS,
  KEEPUNDO,
  SEARCH,
  STREAM_EDITORS,
  SYSTEM,
  TEXT,
  WINDOWS,
  WRAPPERS,
];

const RULES = new Map(FAMILIES.flatMap((family) => [...family]));

export function ruleFor(program: string): Rule | undefined {
  const plain = program
    .replace(/^(mkfs|newfs)[._].*/s, "$1")
    .replace(/^(python|pip)[\d.]+$/, "$1")
    .replace(/^keepundo@.*/s, "keepundo");
  const gitSubcommand = plain.startsWith("git-")
    ? RULES.get("git")?.subcommands?.get(plain.slice(4))
    : undefined;
  return RULES.get(plain) ?? gitSubcommand;
}
