import { forkWords } from "../api/words.ts";
import type { ConversationPlan, ForkView, Outcome, OutsideEffect } from "../engine/views.ts";
import { shellWord } from "../shell-word.ts";
import { brief, paint, plain, plural } from "./style.ts";

const MAX_ROWS = 20;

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
    some(
      list.map(({ number, prompt }) => `  ${paint(colour, `${sign} turn ${number}`)}  ${brief(prompt, 70)}`),
    );
  return [paint("bold", head), ...rows("-", "red", removed), ...rows("+", "green", returned)];
}

export function outsideRows(outside: OutsideEffect[]): string[] {
  if (outside.length === 0) return [];
  return [
    paint("yellow", "Whatever these did outside the workspace stays:"),
    ...some(outside.map(({ turn, command }) => `  turn ${turn}  ${brief(command, 90)}`)),
  ];
}

/** What became of the conversation, and how to go on in it. */
export function conversationOutcomeRows({ conversation, fork, plan }: Outcome): string[] {
  if (!conversation) return [];
  const name = plain(conversation.thread.name);
  if (conversation.result === "refused") return [`Conversation: still ${name}.`];
  if (!fork || !plan.conversation?.forks)
    return [
      `Conversation: back in ${name}. Go on where it was open${fork?.resume ? ", or with:" : "."}`,
      ...resumeRow(fork),
    ];
  const redo = "`keepundo redo` takes this back. A new message in the fork ends redo of the conversation.";
  return [
    `Conversation: ${name} is ${plain(forkWords(fork))}.`,
    `Go on in it with:`,
    ...(fork.resume
      ? resumeRow(fork)
      : [`  ${paint("cyan", `keepundo run -t ${shellWord(name)} -- COMMAND`)}`]),
    ...(plan.verb === "rewind" ? [paint("dim", redo)] : []),
  ];
}

function resumeRow(fork: ForkView | undefined): string[] {
  return fork?.resume ? [`  ${paint("cyan", plain(fork.resume))}`] : [];
}

function some(rows: string[]): string[] {
  if (rows.length <= MAX_ROWS) return rows;
  return [...rows.slice(0, MAX_ROWS), paint("dim", `  and ${rows.length - MAX_ROWS} more`)];
}
