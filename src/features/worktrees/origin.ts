import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { z } from "zod";
import { type GitFolders, textOf } from "../../git/repository.ts";
import { platform } from "../../platform/index.ts";

const origin = z.object({
  /** The commit that its work is measured from, and the branch that this was on. */
  base: z.string().optional(),
  baseBranch: z.string().optional(),
  /** The branch that keepundo made for it, and so may delete with it. */
  branch: z.string().optional(),
});

/** How a worktree that keepundo made began. */
export type WorktreeOrigin = z.output<typeof origin>;

/** It lies with git's own data on the worktree, so that it goes when that does. Others' worktrees have none. */
export function originOf({ own }: GitFolders): WorktreeOrigin | undefined {
  return origin.safeParse(parse(textOf(join(own, "keepundo.json")))).data;
}

export function putOrigin({ own }: GitFolders, value: WorktreeOrigin): void {
  const file = join(own, "keepundo.json");
  writeFileSync(`${file}.new`, JSON.stringify(value), { flush: true });
  platform.files.rename(`${file}.new`, file);
}
