import { grouped } from "../../grouped.ts";
import type { Turn } from "../../history/history.ts";
import { nameOf } from "../../history/path.ts";
import type { Core } from "../core/core.ts";
import { closingMessage } from "../core/feature.ts";
import { redacted } from "../core/redact.ts";
import { isWithheld } from "../core/stored-text.ts";
import { isCommandLine, leadOf, SLASH_COMMAND } from "../../history/prompts.ts";
import { heldSecret, oneLine, orderFirst, requestsIn, statementsIn } from "./sentences.ts";

const WIDTH = 72;
const MAX_POINT = 300;
const MAX_POINTS = 20;
/** The sentences that are taken from one prompt or closing message. */
const SENTENCES = 4;

/** An agent that was given its prompt on the command line, as in `claude -p 'add tax'`. */
const ONE_SHOT = /^(?:claude|codex|gemini|copilot|opencode|pi|qwen|cline|aider)\b[^'"]*(['"])(.+? .+?)\1/s;

/** What one request, and the turns that carried it out, have to say. */
interface Account {
  /** From the prompt. */
  asked: string[];
  /** From the closing messages. */
  done: string[];
  /** The command line, if that is all that there was. */
  ran?: string;
}

/** A first draft for the commit of what `turns` did to `paths`. Its subject is the first request, and its body the rest. */
export function draftMessage(core: Core, turns: Iterable<Turn>, paths: string[]): string {
  const ordered = [...new Set(turns)].sort((a, b) => a.entry.seq - b.entry.seq);
  const accounts = Array.from(grouped(ordered, leadOf), ([lead, led]) => accountOf(core, lead, led));
  const told = accounts.flatMap(({ asked, done }) => [
    ...asked.slice(0, done.length > 0 ? 1 : undefined),
    ...done,
  ]);
  // Without its Markdown, a sentence may spell a secret that it did not before.
  const safe = told.filter((point) => redacted(core, point) === point);
  const points = distinct(safe.length > 0 ? safe : accounts.flatMap(({ ran }) => ran ?? []));
  const [first] = points;
  if (first === undefined) return subjectFor(paths);
  const subject = subjectOf(first);
  const body = points.slice(subject === first ? 1 : 0, MAX_POINTS).map((point) => clipped(point, MAX_POINT));
  const [only] = body;
  if (only === undefined) return subject;
  const lines =
    body.length === 1
      ? wrapped(/[\p{Script=Latin}\d)]$/u.test(only) ? `${only}.` : only, "")
      : body.flatMap((point) => wrapped(`- ${point}`, "  "));
  return [subject, "", ...lines].join("\n");
}

function accountOf(core: Core, lead: Turn | undefined, turns: Turn[]): Account {
  // A commit leaves the machine, so what has become known as a secret since the text was stored goes too.
  const publishable = (text = ""): string => (isWithheld(text) ? "" : redacted(core, text).trim());
  const done = turns.flatMap((turn) =>
    statementsIn(publishable(closingMessage(core, turn))).slice(0, SENTENCES),
  );
  // The request has been the subject of an earlier commit.
  if (lead && !turns.includes(lead) && lead.paths.size > 0 && done.length > 0) return { asked: [], done };
  const prompt = publishable(lead?.entry.prompt);
  if (lead && isCommandLine(lead)) {
    const asked = requestsIn(ONE_SHOT.exec(prompt)?.[2] ?? "").slice(0, SENTENCES);
    const isShown = prompt !== "" && !prompt.includes("\n") && !heldSecret(prompt);
    return { asked, done, ran: isShown && prompt.length < WIDTH - 4 ? `Run ${oneLine(prompt)}` : undefined };
  }
  const words = prompt.replace(SLASH_COMMAND, "").trim();
  // In `/fix-issue 12`, the words are no sentence.
  const requests = words === prompt || words.split(/\s+/).length > 2 ? requestsIn(words) : [];
  return { asked: orderFirst(requests.slice(0, SENTENCES)), done };
}

/** Without those that say an earlier one again, as "Added tax" does after "Add tax". */
function distinct(points: string[]): string[] {
  const keyOf = (point: string): string =>
    point.toLowerCase().replace(/^(\w+?)(?:ed|e)?\b| the\b| an?\b/g, "$1");
  return Array.from(grouped(points, keyOf).values(), ([first]) => first);
}

function subjectFor(paths: string[]): string {
  const names = paths.map((path) => oneLine(nameOf(path)));
  if (names.length === 0) return "";
  const named = `Change ${names.join(" and ")}`;
  if (names.length === 1) return clipped(named, WIDTH);
  return names.length === 2 && named.length <= WIDTH ? named : `Change ${names.length} files`;
}

/** A sentence that is too long ends before a clause, if enough of it is left. */
function subjectOf(sentence: string): string {
  if (sentence.length <= WIDTH) return sentence;
  const clauses = sentence.matchAll(
    /[,;:] | \(| [—–-] | (?:and|so|because|but|which|since|instead|when) |[，、；]/g,
  );
  const end = Array.from(clauses, ({ index }) => index).findLast((index) => index <= WIDTH) ?? 0;
  return end >= WIDTH / 3 ? sentence.slice(0, end).replace(/[,;:]$/, "") : clipped(sentence, WIDTH);
}

/** Cut between words, where there are any. */
function clipped(line: string, length: number): string {
  if (line.length <= length) return line;
  const space = line.lastIndexOf(" ", length - 1);
  return `${oneLine(line.slice(0, space > length / 2 ? space : length - 1))}…`;
}

function wrapped(text: string, indent: string): string[] {
  const lines: string[] = [];
  for (const word of text.split(" ")) {
    const last = lines.at(-1);
    if (last === undefined) lines.push(word);
    // Git takes a line that begins with `#` for a comment when the message is edited.
    else if (last.length + word.length < WIDTH || last === "-" || word.startsWith("#"))
      lines[lines.length - 1] = `${last} ${word}`;
    else lines.push(indent + word);
  }
  return lines;
}
