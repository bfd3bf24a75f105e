/** Checks that each agent's hooks are in place and reach the daemon. */
import { exec } from "node:child_process";
import { existsSync, statSync } from "node:fs";
import { parse } from "jsonc-parser";
import { z } from "zod";
import type { Places } from "../places.ts";
import type { Adapter, Obstacle } from "./adapter.ts";
import { adapters } from "./adapters.ts";
import { PROBE } from "./post.ts";
import { readConfig } from "../disk/config-file.ts";
import { findProgram, shellEnvironment } from "../programs.ts";
import { type Installation, lastHeardFile, launcherFor, readInstallation } from "./setup/installation.ts";
import { folderOf, isFound, planSetup } from "./setup/setup.ts";

export interface AgentHealth {
  agent: string;
  title: string;
  /** Whether setup has been run for it. */
  attached: boolean;
  file: string;
  obstacles: Obstacle[];
  lastHeard?: number;
}

/** For each agent that is on this machine or was set up. */
export async function checkAgents(places: Places): Promise<AgentHealth[]> {
  const installation = readInstallation(places);
  const isAttached = ({ name }: Adapter): boolean =>
    installation?.attachments.some(({ agent }) => agent === name) ?? false;
  const present = adapters.filter((adapter) => isAttached(adapter) || isFound(adapter));
  const checks = present.flatMap((adapter) =>
    planSetup(places, { agents: [adapter.name], remove: false }).map(
      async ({ agent, title, file, change, error }) => {
        const attached = isAttached(adapter) || change === "none";
        const lastHeard = statSync(lastHeardFile(places, agent), { throwIfNoEntry: false })?.mtimeMs;
        const obstacles: Obstacle[] = [];
        if (error) obstacles.push({ problem: error.message, fix: error.hint });
        else if (change === "none")
          obstacles.push(...(await whyNotHeard(places, installation, adapter, file)));
        else if (attached)
          obstacles.push({ problem: `hooks are missing or out of date in ${file}`, fix: setUp(agent) });
        return { agent, title, attached, file, obstacles, lastHeard };
      },
    ),
  );
  return Promise.all(checks);
}

function setUp(agent: string): string {
  return `Run \`keepundo setup ${agent}\`.`;
}

async function whyNotHeard(
  places: Places,
  installation: Installation | undefined,
  adapter: Adapter,
  file: string,
): Promise<Obstacle[]> {
  const fix = setUp(adapter.name);
  if (!installation || !existsSync(installation.plugin)) {
    return [{ problem: "the hooks point at a keepundo that is no longer installed", fix }];
  }
  const [hook = ""] = Object.keys(adapter.translations);
  const [reached, obstacles = []] = await Promise.all([
    reachesDaemon(launcherFor(places, adapter.name).command(hook)),
    adapter.obstacles?.({
      folder: folderOf(adapter),
      program: findProgram(adapter.name),
      settings: parse(readConfig(file) ?? ""),
    }),
  ]);
  return reached
    ? obstacles
    : [{ problem: "the hook's command does not reach the daemon", fix }, ...obstacles];
}

const Echo = z.object({ pid: z.number() });

/** Runs the very command line that the agent does. */
function reachesDaemon(command: string): Promise<boolean> {
  return new Promise((resolve) => {
    const shell = exec(command, { env: shellEnvironment(), timeout: 20_000 }, (_, stdout) =>
      resolve(Echo.safeParse(parse(stdout)).success),
    );
    shell.stdin?.on("error", () => resolve(false)).end(PROBE);
  });
}
