import type { Asker } from "../engine/pulls/hubs.ts";
import { Fault } from "../fault.ts";
import type { Workspaces } from "./workspaces.ts";

/** A call to GitHub. The page has no environment, and gets the one from which the user opened it. */
export async function pullsCall(
  workspaces: Workspaces,
  { root, env = workspaces.envOf(root) }: { root: string; env?: NodeJS.ProcessEnv },
  name: string,
  request: unknown,
): Promise<unknown> {
  if (!env)
    throw new Fault(
      "no-token",
      "This page has no GitHub token for this project, since it was not opened from there.",
      `Run \`keepundo\` in ${root}, in a terminal that has your token.`,
    );
  const { pullCallNamed, runPullCall } = await import("../engine/pulls/calls.ts");
  const call: Asker["call"] = (method, input) => workspaces.call(root, method, input, { env });
  return runPullCall({ root, env, places: workspaces.places, call }, pullCallNamed(name), request);
}
