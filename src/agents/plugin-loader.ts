/** For agents that take a plugin in place of hooks: the file that setup gives them. */
import { dirname } from "node:path";
import { platform } from "../platform/index.ts";
import type { Launcher } from "./adapter.ts";

/** The first line of each file of ours that holds code, behind its language's sign for a comment. */
export const WRITTEN_BY_SETUP = "Written by `keepundo setup`; `keepundo setup --remove` takes it out.";

/**
 * A module that never changes. Its `Keepundo(context)` loads the plugin from the installed package, where that is
 * upgraded, and gives what the plugin's `attach` does. Once keepundo is gone it gives an empty object.
 *
 * The installation names OpenCode's plugin. Any other is built beside it, and is given as `sibling`.
 */
export function pluginLoader({ argv, installation }: Launcher, agent: string, sibling?: string): string {
  // Windows would look for the launcher's `node` in the project first.
  const elsewhere = platform.programs.searchesCurrentFolder
    ? `cwd: ${JSON.stringify(dirname(installation))}, `
    : "";
  const url = sibling ? `new URL("${sibling}", pathToFileURL(plugin))` : "pathToFileURL(plugin)";
  return `// ${WRITTEN_BY_SETUP}
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { pathToFileURL } from "node:url";

const launcher = ${JSON.stringify(argv)};
const file = ${JSON.stringify(installation)};
const installation = () => JSON.parse(readFileSync(file, "utf8"));

export const Keepundo = async (context) => {
  if (!existsSync(file)) return {};
  if (!existsSync(installation().plugin)) {
    // The launcher finds a keepundo that has moved.
    const input = JSON.stringify({ session: "none", cwd: context.directory });
    spawnSync(launcher[0], [...launcher.slice(1), "${agent}", "start"], { ${elsewhere}input });
  }
  const { plugin, socket } = installation();
  return existsSync(plugin) ? (await import(${url}.href)).attach(context, socket, launcher) : {};
};
`;
}
