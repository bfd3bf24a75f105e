import type { Method } from "../api/protocol.ts";
import type { FeedbackPlan } from "../engine/views.ts";
import { faultData } from "../fault.ts";
import { mainOf } from "../git/worktrees.ts";
import type { Forks } from "./forks.ts";
import type { CallOptions, Workspaces } from "./workspaces.ts";

export interface Relay {
  workspaces: Workspaces;
  forks: Forks;
}

/** The feedback itself goes ahead of this prompt, as a notice does of any. */
const PROMPT = "Please act on my feedback.";
const CRITIQUE_PROMPT = "Please consider what the critic found.";

/** What a client may ask of a worktree, and its main workspace answers. */
const IN_MAIN = new Set<Method>(["planWorktree", "applyWorktree", "stranded"]);

/** Passes a client's call to the engine and, where the answer concerns an agent, on to that. */
export function relay(
  to: Relay,
  root: string,
  method: Method,
  input: unknown,
  options?: CallOptions,
): Promise<unknown> {
  if (method === "apply") return to.forks.apply(root, input, options);
  if (IN_MAIN.has(method)) return to.workspaces.forward(mainOf(root) ?? root, method, input, options);
  if (method === "sendFeedback") return sendFeedback(to, root, input, options);
  return to.workspaces.forward(root, method, input, options);
}

export async function sendFeedback(
  { workspaces, forks: { host } }: Relay,
  root: string,
  input: unknown,
  options: CallOptions = {},
): Promise<FeedbackPlan> {
  const sent = await workspaces.forward(root, "sendFeedback", input, options);
  const thread = sent.thread.id;
  if (!(await host.holds(root, thread))) return sent;
  if (await host.passOnFeedback(root, thread)) return { ...sent, queued: true };
  try {
    await host.send(
      root,
      { thread, text: input instanceof Object && "critique" in input ? CRITIQUE_PROMPT : PROMPT },
      { env: options.env },
    );
    return { ...sent, waiting: false };
  } catch (error) {
    return { ...sent, delayed: faultData(error).message };
  }
}
