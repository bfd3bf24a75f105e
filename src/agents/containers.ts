/** What `doctor` says of containers and sandboxes. An agent in one may not see our hooks, and cannot start the daemon. */
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { parse } from "jsonc-parser";
import { readConfig } from "../disk/config-file.ts";
import { workspaceRoot } from "../engine/core/locate.ts";
import { ifReadable } from "../fault.ts";
import type { Places } from "../places.ts";
import { shellWord } from "../shell-word.ts";
import type { Adapter, Obstacle } from "./adapter.ts";
import { adapterNamed } from "./adapters.ts";
import { type Installation, readInstallation } from "./setup/installation.ts";
import { fileOf } from "./setup/setup.ts";

export interface ContainerNote extends Obstacle {
  subject: string;
}

const CONTAINER_VARIABLES = ["REMOTE_CONTAINERS", "CODESPACES", "container"];
const CONTAINER_FILES = ["/.dockerenv", "/run/.containerenv"];
const DEV_CONTAINER = [".devcontainer", ".devcontainer.json"];

/** `folder` is where `doctor` runs. */
export function containerNotes(places: Places, folder: string, env: NodeJS.ProcessEnv): ContainerNote[] {
  const root = ifReadable(() => workspaceRoot(places, folder)) ?? folder;
  const installation = readInstallation(places);
  const sandboxes = (installation?.attachments ?? []).flatMap((attachment) => {
    const adapter = adapterNamed(attachment.agent);
    const settings = [fileOf(attachment), join(root, `.${adapter.name}`, adapter.file)];
    return installation && usesSandbox(adapter, settings, env)
      ? sandboxNote(adapter, places, installation, env)
      : [];
  });
  const isInside =
    CONTAINER_VARIABLES.some((name) => env[name]) || CONTAINER_FILES.some((file) => existsSync(file));
  const hasDevContainer = DEV_CONTAINER.some((name) => existsSync(join(root, name)));
  return [...sandboxes, ...(isInside ? [insideNote(places)] : hasDevContainer ? [DEV_CONTAINER_NOTE] : [])];
}

/** The variable outweighs the project's settings, and those the user's. */
function usesSandbox({ sandboxVariable }: Adapter, files: string[], env: NodeJS.ProcessEnv): boolean {
  if (!sandboxVariable) return false;
  const given = env[sandboxVariable];
  if (given) return !/^(0|false)$/i.test(given);
  const values = files.map((file) => ifReadable(() => parse(readConfig(file) ?? "").tools.sandbox));
  const value = values.findLast((each) => each !== undefined);
  return Boolean(value) && value.enabled !== false;
}

function sandboxNote(
  { name, title }: Adapter,
  places: Places,
  { entry }: Installation,
  env: NodeJS.ProcessEnv,
): ContainerNote {
  const folders = [...new Set([places.data, dirname(places.socket), dirname(entry)])];
  const given = env.SANDBOX_MOUNTS?.split(",").map((mount) => mount.trim()) ?? [];
  const missing = folders.filter((folder) => !given.some((mount) => mount.split(":")[0] === folder));
  const mounts = shellWord([...given, ...missing].join(","));
  return {
    subject: title,
    problem: "its sandbox cannot start the daemon, and a container sees our hooks only if they are mounted",
    fix: [
      "Run `keepundo status` before you start it.",
      ...(missing.length > 0
        ? [`For a container, set SANDBOX_MOUNTS=${mounts}, which mounts them read-only.`]
        : []),
      `The container needs your user id and Perl. Where it cannot share a socket, as under Docker Desktop, use \`keepundo run -- ${name}\`.`,
    ].join(" "),
  };
}

function insideNote({ data, key }: Places): ContainerNote {
  const folders = [...new Set([data, dirname(key)])].join(" and ");
  return {
    subject: "container",
    problem:
      "this is a container: only the agents that run in it are recorded here, and a rebuild erases the history",
    fix: `Keep ${folders} on a volume, and run \`keepundo setup --yes\` whenever the container is made.`,
  };
}

const DEV_CONTAINER_NOTE: ContainerNote = {
  subject: "container",
  problem: "this project has a dev container, and an agent that runs in it does not see these hooks",
  fix: "Install keepundo in the container too, and run `keepundo setup --yes` there, as from its postCreateCommand.",
};
