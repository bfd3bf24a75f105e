import type { Asker } from "../../agents/fork.ts";
import type { CriticAnswers } from "../../api/critic.ts";
import { critiqueText } from "../../api/critic-words.ts";
import { deliveryWords } from "../../api/words.ts";
import type { CritiqueView, FindingView } from "../../engine/views.ts";
import type { Hosts } from "../chat/hosts.ts";
import { type Relay, sendFeedback } from "../relay.ts";
import type { Workspaces } from "../workspaces.ts";

type Sender = Relay & Pick<Asker, "root"> & Partial<Asker>;

/** Claude Code passes on no more than 10,000 characters of a hook's answer. */
const ROOM = 8000;

/** It goes as feedback does, but as a model's word and not the user's. Says when the agent gets it. */
export async function toAgent(
  sender: Sender,
  critique: CritiqueView,
  findings: FindingView[],
  thread: string | undefined = critique.thread?.id,
): Promise<CriticAnswers["forward"]> {
  const text = critiqueText(critique, findings, ROOM);
  const sent = await sendFeedback(sender, sender.root, { thread, critique: text }, { env: sender.env });
  if (sent.agent) return { delivery: deliveryWords(sent) };
  const delivery = `No hook reaches ${sent.thread.name}, so give your agent the findings as its next prompt.`;
  return { delivery, prompt: text };
}

/** For a critique that the user has not asked for: it joins a turn that runs, and never starts one. */
export async function inPassing(
  { workspaces, hosts }: { workspaces: Workspaces; hosts: Hosts },
  root: string,
  critique: CritiqueView,
): Promise<void> {
  const request = { thread: critique.thread?.id, critique: critiqueText(critique, critique.findings, ROOM) };
  const { thread } = await workspaces.call(root, "sendFeedback", request);
  await hosts.passOnFeedback(root, thread.id);
}
