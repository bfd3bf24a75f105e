import { type Command, InvalidArgumentError, Option } from "commander";
import type { Session } from "./session.ts";

export interface ThreadOption {
  thread?: string;
}

export interface SelectorOptions extends ThreadOption {
  hunk?: string[];
  turn?: number;
  all?: boolean;
}

export function positive(text: string): number {
  if (/^[1-9]\d{0,14}$/.test(text)) return Number(text);
  throw new InvalidArgumentError("It must be a whole number, from 1.");
}

export function seconds(text: string): number {
  if (/^\d+(\.\d+)?$/.test(text) && Number(text) <= 600) return Number(text);
  throw new InvalidArgumentError("It must be a number of seconds, up to 600.");
}

/** For an option that may be given several times. */
export function repeated(text: string, earlier: string[] = []): string[] {
  return [...earlier, text];
}

export function threadOption(description = "a thread's name or id (default: the latest)"): Option {
  return new Option("-t, --thread <thread>", description);
}

export function withSelectors(command: Command): Command {
  return command
    .argument("[path...]", "pending edits in these files or folders")
    .addOption(threadOption())
    .option("--hunk <id>", "this hunk; may be repeated", repeated)
    .option("--turn <n>", "this turn's edits, kept ones too", positive)
    .option("--all", "every pending edit of the thread");
}

export function selectorsOf(
  session: Session,
  paths: string[],
  { thread, hunk, turn, all }: SelectorOptions,
): { thread?: string; paths?: string[]; hunks?: string[]; turn?: number; all?: boolean } {
  return { thread, paths: session.paths(paths), hunks: hunk, turn, all };
}

/** `FILE`, `FILE:LINE` or `FILE:FROM-TO`. */
export function placeIn(session: Session, place: string): { path: string; range?: [number, number] } {
  const [, file = place, from, to = from] = /^(.+):(\d+)(?:-(\d+))?$/s.exec(place) ?? [];
  const [path = file] = session.paths([file]) ?? [];
  return { path, range: from === undefined ? undefined : [Number(from), Number(to)] };
}
