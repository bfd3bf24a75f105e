import { readdirSync } from "node:fs";
import { join, resolve } from "node:path";
import { parse } from "jsonc-parser";
import { readConfig } from "../../disk/config-file.ts";
import { ifReadable } from "../../fault.ts";
import { platform } from "../../platform/index.ts";
import type { InstalledHooks, Obstacle } from "../adapter.ts";

/** Settings that keep Claude Code from running the user's hooks. Those that come from a server or by device management cannot be seen. */
export function obstacles(
  { folder }: Pick<InstalledHooks, "folder">,
  managedFolder: string = platform.programs.managedSettings({
    linux: "claude-code",
    elsewhere: "ClaudeCode",
  }),
): Obstacle[] {
  const own = [
    join(folder, "settings.json"),
    resolve(".claude/settings.json"),
    resolve(".claude/settings.local.json"),
  ];
  const dropIns = join(managedFolder, "managed-settings.d");
  const names = ifReadable(() => readdirSync(dropIns))?.filter((name) => name.endsWith(".json")) ?? [];
  const managed = [
    join(managedFolder, "managed-settings.json"),
    ...names.sort().map((name) => join(dropIns, name)),
  ];
  const valueIn = (file: string, key: string): unknown =>
    ifReadable(() => parse(readConfig(file) ?? "")?.[key]);

  const byUser = [...new Set(own)].filter((file) => valueIn(file, "disableAllHooks") === true);
  const byAdministrator = ["disableAllHooks", "allowManagedHooksOnly"].flatMap((key) => {
    const file = managed.findLast((each) => valueIn(each, key) !== undefined);
    return file && valueIn(file, key) === true ? { file, key } : [];
  });
  return [
    ...byUser.map((file) => ({
      problem: "all hooks are switched off",
      fix: `Remove "disableAllHooks" from ${file}.`,
    })),
    ...byAdministrator.map(({ file, key }) => ({
      problem: "your administrator's settings let no hook of yours run",
      fix: `Ask them about "${key}" in ${file}. Until then, \`keepundo run -- claude\` records a whole session as one turn.`,
    })),
  ];
}
