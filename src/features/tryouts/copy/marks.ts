import { markedProcesses } from "../../../agents/acp/processes.ts";
import { signal } from "../../../platform/shared.ts";

/** Every process of a tryout has this variable, with a value that no other tryout has. */
export const TRYOUT_MARK = "KEEPUNDO_TRYOUT";

/** Ends a tryout's processes, also those that have left its group or outlived their parent. Says whether there were any. */
export async function endMarked(mark: string, how: NodeJS.Signals = "SIGKILL"): Promise<boolean> {
  // Where processes cannot be listed, as on Windows, only the command's own group is ended.
  const marked = await markedProcesses([mark], TRYOUT_MARK).catch(() => []);
  for (const { pid } of marked) signal(pid, how);
  return marked.length > 0;
}
