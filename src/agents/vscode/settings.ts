/** Where VS Code keeps the user's settings, and those of them that stop our hooks. */
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { readConfig } from "../../disk/config-file.ts";
import { ifReadable } from "../../fault.ts";
import { platform } from "../../platform/index.ts";
import type { Obstacle } from "../adapter.ts";

const HOOKS_FOLDER = "~/.copilot/hooks";

/** Of the editor, of its Insiders build, and of the server that a remote window or a dev container runs. */
export function userFolders(env: NodeJS.ProcessEnv, home: string): [string, ...string[]] {
  const base = platform.programs.userSettings(env, home);
  return [
    join(base, "Code", "User"),
    join(base, "Code - Insiders", "User"),
    join(home, ".vscode-server", "data", "User"),
  ];
}

/** An organisation's policy can switch hooks off too, and cannot be seen. */
export function obstacles(env: NodeJS.ProcessEnv, home: string): Obstacle[] {
  return userFolders(env, home).flatMap((folder): Obstacle | [] => {
    const file = join(folder, "settings.json");
    const settings = ifReadable(() => parse(readConfig(file) ?? ""));
    if (settings?.["chat.useHooks"] === false)
      return { problem: "all hooks are switched off", fix: `Remove "chat.useHooks" from ${file}.` };
    if (settings?.["chat.hookFilesLocations"]?.[HOOKS_FOLDER] !== false) return [];
    return {
      problem: `the hooks in ${HOOKS_FOLDER} are switched off`,
      fix: `Remove that folder from "chat.hookFilesLocations" in ${file}.`,
    };
  });
}
