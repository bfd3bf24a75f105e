import { PLAN_WORDS } from "../../api/plans.ts";
import { forkWords } from "../../api/words.ts";
import type { ConversationPlan, Outcome, OutsideEffect } from "../../library/views.ts";
import { printedWord } from "../../printed-word.ts";
import { plural } from "../../text.ts";
import { someRows } from "../show-files.ts";
import { brief, paint, plain } from "../style.ts";

export function conversationRows({
  from,
  to,
  forks,
  turns,
  removed,
  returned,
  ended,
}: ConversationPlan): string[] {
  if (ended) return [paint("yellow", plain(ended))];
  const [source, target] = [plain(from.name), plain(to.name)];
  const head = forks
    ? `Fork the conversation as ${target}, with ${plural(turns, "turn")}; ${source} stays readable`
    : `Go back to the conversation of ${target}`;
  const rows = (sign: string, colour: "red" | "green", list: typeof removed): string[] =>
    someRows(
      list.map(({ number, prompt }) => `  ${paint(colour, `${sign} turn ${number}`)}  ${brief(prompt, 70)}`),
    );
  return [paint("bold", head), ...rows("-", "red", removed), ...rows("+", "green", returned)];
}

export function outsideRows(outside: OutsideEffect[]): string[] {
  if (outside.length === 0) return [];
  return [
    paint("yellow", `${PLAN_WORDS.outside}:`),
    ...someRows(outside.map(({ turn, command }) => `  turn ${turn}  ${brief(command, 90)}`)),
  ];
}

/** What became of the conversation, and how to go on in it. */
export function conversationOutcomeRows({ conversation, fork, plan }: Outcome, inChat: boolean): string[] {
  if (!conversation) return [];
  const name = plain(conversation.thread.name);
  if (conversation.result === "refused") return [`Conversation: still ${name}.`];
  const redo = `${inChat ? "/redo" : "`keepundo redo`"} takes this back. A new message in the fork ends redo of the conversation.`;
  const resume = conversation.resume ?? `keepundo run -t ${printedWord(conversation.thread.name)} -- COMMAND`;
  return [
    `Conversation: ${fork && plan.conversation?.forks ? `${name} is ${plain(forkWords(fork))}` : `back in ${name}`}.`,
    ...(inChat ? [] : ["Go on in it with:", `  ${paint("cyan", plain(resume))}`]),
    ...(plan.verb === "rewind" ? [paint("dim", redo)] : []),
  ];
}
