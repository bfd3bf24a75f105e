import { critiqueText } from "../../api/critic-words.ts";
import type { ActionRequest } from "../../engine/requests.ts";
import type { Outcome, TurnView } from "../../engine/views.ts";
import { Fault } from "../../fault.ts";
import { acted } from "../act.ts";
import { diffRows } from "../commands/diff.ts";
import { diagnosedStatus, statusRows } from "../commands/status.ts";
import type { Session } from "../session.ts";
import { critiqueRows } from "../show-critique.ts";
import { CONTEXT } from "../show-diff.ts";
import { brief, paint, plain } from "../style.ts";
import { readMessage } from "./input.ts";

/** What a slash command can do to a chat. */
export interface Talk {
  readonly session: Session;
  thread: string | undefined;
  over: boolean;
  send(text: string): Promise<void>;
}

interface Slash {
  usage?: string;
  does: string;
  run(talk: Talk, words: string[]): unknown;
}

const WHAT = ["both", "conversation", "files"] as const;

const SLASHES: Record<string, Slash> = {
  undo: {
    usage: "[files|conversation]",
    does: "takes back the last exchange",
    run: async (talk, [what = "both"]) => rewind(talk, (await turnsOf(talk)).length, what),
  },
  redo: {
    does: "brings back what was last undone or rewound",
    run: (talk) => move(talk, { verb: "redo", thread: threadOf(talk) }),
  },
  rewind: {
    usage: "[N] [both|conversation|files]",
    does: "returns to just before turn N",
    async run(talk, [number, what]) {
      const turn = await chosenTurn(talk, number, "Rewind to before which message?");
      if (turn) await rewind(talk, turn.number, what);
    },
  },
  edit: { usage: "[N]", does: "changes request N, rewinds to before it and sends it again", run: edit },
  fork: {
    usage: "[N]",
    does: "goes on in a copy of turns 1 to N; no file changes",
    async run(talk, [number]) {
      const turn = number === undefined ? undefined : await chosenTurn(talk, number, "");
      await move(talk, { verb: "fork", thread: threadOf(talk), turn: turn?.number }, true);
    },
  },
  diff: {
    usage: "[PATH…]",
    does: "shows the pending changes",
    async run(talk, paths) {
      const { session } = talk;
      const diff = await session.call("diff", {
        thread: threadOf(talk),
        paths: session.paths(paths),
        context: CONTEXT,
      });
      session.say(diffRows(diff));
    },
  },
  keep: {
    usage: "[PATH…]",
    does: "marks them as reviewed",
    run: (talk, paths) =>
      move(talk, { verb: "keep", thread: threadOf(talk), paths: talk.session.paths(paths) }),
  },
  "rubber-duck": {
    usage: "[QUESTION]",
    does: "gets a second opinion, and gives it to the agent",
    run: rubberDuck,
  },
  status: {
    does: "lists the threads and what they have pending",
    run: async ({ session }) => session.say(statusRows(await diagnosedStatus(session))),
  },
  processes: { usage: "[stop PID]", does: "lists what the agent started that still runs", run: processes },
  help: { does: "shows this list", run: ({ session }) => session.say(helpRows()) },
  quit: { does: "leaves; the thread can be taken up again", run: (talk) => (talk.over = true) },
};

export async function runSlash(talk: Talk, name: string, words: string[]): Promise<void> {
  const slash = Object.hasOwn(SLASHES, name) ? SLASHES[name] : undefined;
  if (!slash)
    throw new Fault(
      "usage",
      `There is no command /${name}.`,
      `/help lists them. //${name} goes to the agent.`,
    );
  await slash.run(talk, words);
}

function helpRows(): string[] {
  return [
    ...Object.entries(SLASHES).map(
      ([name, { usage = "", does }]) => `  ${`/${name} ${usage}`.padEnd(39)}${does}`,
    ),
    paint("dim", "A line that ends in \\ goes on. //compact sends /compact to the agent."),
  ];
}

function threadOf({ thread }: Talk): string {
  if (thread !== undefined) return thread;
  throw new Fault("unknown-thread", "This chat has no turn yet.", "Send a message first.");
}

async function turnsOf(talk: Talk): Promise<TurnView[]> {
  const { turns } = await talk.session.call("log", { thread: threadOf(talk) });
  if (turns.length > 0) return turns.toSorted((a, b) => a.number - b.number);
  throw new Fault("unknown-turn", "This thread has no turn.", "Send a message, or /redo.");
}

/** Asks if no number is given. Gives nothing if the user cancels. */
async function chosenTurn(
  talk: Talk,
  number: string | undefined,
  question: string,
): Promise<TurnView | undefined> {
  const turns = await turnsOf(talk);
  const labels = turns
    .toReversed()
    .map((turn): [TurnView, string] => [turn, `${turn.number}. ${brief(turn.prompt, 60)}`]);
  if (number === undefined) return choice(talk, question, labels);
  const turn = turns.find((each) => String(each.number) === number);
  if (turn) return turn;
  throw new Fault("unknown-turn", `There is no turn ${number}.`, `Give a number from 1 to ${turns.length}.`);
}

async function choice<T>({ session }: Talk, message: string, choices: [T, string][]): Promise<T | undefined> {
  if (!session.interactive)
    throw new Fault(
      "needs-confirmation",
      "There is no terminal to ask on.",
      "Use the command of the same name.",
    );
  const { select } = await import("@clack/prompts");
  const index = await select({
    message,
    maxItems: 10,
    options: choices.map(([, label], value) => ({ value, label })),
  });
  return typeof index === "number" ? choices[index]?.[0] : undefined;
}

async function rewind(talk: Talk, turn: number, word: string | undefined): Promise<Outcome | undefined> {
  const labels = { both: "Files and conversation", conversation: "Conversation only", files: "Files only" };
  const what =
    word === undefined
      ? await choice(
          talk,
          "Rewind what?",
          WHAT.map((each) => [each, labels[each]]),
        )
      : WHAT.find((each) => each === word);
  if (!what && word !== undefined)
    throw new Fault("usage", `"${word}" cannot be rewound.`, `Say ${WHAT.join(", ")}.`);
  const outcome = what && (await move(talk, { verb: "rewind", thread: threadOf(talk), turn, what }));
  if (outcome?.result === "refused" && what === "both")
    talk.session.say([`\`/rewind ${turn} conversation\` takes back the conversation alone.`]);
  return outcome;
}

/** Acts, and goes on in whichever thread the conversation is in afterwards. */
async function move(talk: Talk, request: ActionRequest, yes = false): Promise<Outcome | undefined> {
  const { session } = talk;
  // Such a turn was sent from the page, or from another terminal.
  const busy =
    request.verb === "rewind" && (await session.call("hosting", { thread: threadOf(talk) }))?.running;
  const now =
    busy &&
    (await choice(talk, "A turn is running.", [
      [false, "Wait for it"],
      [true, "Stop it, once I have seen the plan"],
    ]));
  if (busy && now === undefined) return undefined;
  const outcome = await acted(session, now ? { ...request, now } : request, { yes, now });
  talk.thread = outcome?.conversation?.thread.name ?? talk.thread;
  return outcome;
}

async function edit(talk: Talk, [number]: string[]): Promise<void> {
  const { settings } = await talk.session.call("config", {});
  if (!settings.chat.editRequests)
    throw new Fault(
      "usage",
      "Editing a request is switched off.",
      "Run `keepundo config set chat.editRequests true`.",
    );
  const turn = await chosenTurn(talk, number, "Edit which request?");
  const draft = turn?.prompt.split("\n").map(plain).join("\n");
  const text = turn && (await readMessage(`${paint("cyan", `edit ${turn.number}`)}> `, [], draft));
  if (!turn || !text?.trim()) return talk.session.say(["Nothing was changed."]);
  const outcome = await rewind(talk, turn.number, "both");
  if (outcome?.conversation?.result === "done") await talk.send(text);
}

/** The critique goes as the next message, so that the agent's answer to it is seen here. */
async function rubberDuck(talk: Talk, words: string[]): Promise<void> {
  const { session } = talk;
  const request = {
    thread: threadOf(talk),
    question: words.join(" ") || undefined,
    wait: true,
    withhold: true,
  };
  session.say([paint("dim", "Asking a critic. This can take minutes.")]);
  const critique = await session.critic("opinion", request);
  session.say([...critiqueRows(critique), ""]);
  if (critique.state !== "failed") await talk.send(critiqueText(critique, critique.findings));
}

async function processes(talk: Talk, [verb, pid]: string[]): Promise<void> {
  const [{ session }, thread] = [talk, threadOf(talk)];
  if (verb !== undefined && (verb !== "stop" || !/^[1-9]\d*$/.test(pid ?? "")))
    throw new Fault(
      "usage",
      "That is not a way to use /processes.",
      "/processes lists them, and /processes stop PID ends one.",
    );
  if (verb) await session.chat("endProcess", { thread, pid: Number(pid) });
  const running = await session.chat("processes", { thread });
  session.say([
    ...running.map(
      (each) => `  ${String(each.pid).padStart(7)}  ${each.age.padStart(8)}  ${plain(each.command)}`,
    ),
    running.length > 0
      ? paint("dim", "/processes stop PID ends one.")
      : "Nothing that the agent started still runs.",
  ]);
}
