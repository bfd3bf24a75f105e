import { Fault, faultData } from "../../fault.ts";
import { platform } from "../../platform/index.ts";
import type { RunningProcess } from "../../platform/platform.ts";
import { HOSTED_MARK } from "../post.ts";

/**
 * The processes that carry one of these marks, by default a hosted thread's. Unlike descent, the mark outlasts a parent that has
 * exited, and a restart of the daemon.
 */
export async function markedProcesses(
  values: string[],
  variable: string = HOSTED_MARK,
): Promise<RunningProcess[]> {
  try {
    return await platform.processes.withVariable(values.map((value) => `${variable}=${value}`));
  } catch (error) {
    const hint = "Listing them takes the `ps` of Linux or macOS.";
    throw new Fault("failed", `The processes could not be listed: ${faultData(error).message}`, hint);
  }
}
