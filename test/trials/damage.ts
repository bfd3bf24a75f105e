import { runInNewContext } from "node:vm";
import type { Dice } from "./run.ts";

const CONTROLS = [
  "",
  " ",
  "\n",
  "\r\n",
  "\r",
  "\t",
  "\0",
  "\x1b[2J",
  "\ufeff",
  "\u2028",
  "\ud800",
  "é",
  "😀",
];
const PUNCTUATION = [..."\"'`\\{}[](),:;*?!#$&|<>@+-=~^".split(""), "**/", "/*", "//", "../", "\\u", "1e999"];
const NAMES = ["__proto__", "constructor", "toString", "null", "--help"];
const FRAGMENTS = [...CONTROLS, ...PUNCTUATION, ...NAMES];
const NUMBERS = [0, -1, 1, 2, 0.5, 2 ** 31, 2 ** 53 - 1, -1e308];
/** Enough to show work that grows with the square of the input, or a recursion without a limit. */
const LONG = 100_000;

/** A good text with a few of the things that happen to texts: cut, added to, repeated. */
export function damagedText(random: Dice, text: string): string {
  for (let left = 1 + random.below(3); left > 0; left--) {
    const at = random.below(text.length + 1);
    const [head, tail] = [text.slice(0, at), text.slice(at)];
    const piece = random.below(3) ? random.pick(FRAGMENTS) : tail.slice(0, 1 + random.below(12));
    const times =
      random.below(120) === 0 ? Math.ceil(LONG / (piece.length + 1)) : random.pick([0, 1, 1, 1, 2, 30]);
    text = head + piece.repeat(times) + tail.slice(random.pick([0, 0, 0, 1, 5, 40, Infinity]));
  }
  return text;
}

export function damagedBytes(random: Dice, good: Buffer): Buffer {
  const bytes = Buffer.from(good);
  for (let left = 1 + random.below(4); left > 0; left--) {
    const at = random.below(bytes.length);
    bytes.fill(
      random.pick([0, 0x80, 0xff, random.below(256)]),
      at,
      Math.min(bytes.length, at + random.pick([1, 1, 4, 70])),
    );
  }
  return bytes.subarray(0, random.below(4) ? undefined : random.below(bytes.length));
}

/** A good value with one of its parts damaged, dropped or of another type. */
export function damagedValue(random: Dice, value: unknown): unknown {
  const parts = typeof value === "object" && value ? Object.entries(value) : [];
  if (parts.length > 0 && random.below(12) > 0) {
    const [picked] = random.pick(parts);
    const damaged = parts.map(([key, part]) => [key, key === picked ? damagedValue(random, part) : part]);
    return Array.isArray(value) ? damaged.map(([, part]) => part) : Object.fromEntries(damaged);
  }
  if (typeof value === "string" && random.below(3) > 0) return damagedText(random, value);
  const name = random.pick(NAMES);
  return random.pick([
    undefined,
    null,
    true,
    random.pick(NUMBERS),
    name,
    "",
    [],
    {},
    [value, value],
    { [name]: value },
  ]);
}

/** As JSON: mostly well formed, with a damaged value. */
export function damagedJson(random: Dice, value: unknown): string {
  if (random.below(5) === 0) return damagedText(random, JSON.stringify(value, null, 2));
  return JSON.stringify(damagedValue(random, value)) ?? "";
}

/** Turns a hang into a failure. The limit is far beyond what any input needs on a busy machine. */
export function unlessItHangs<T>(work: () => T): T {
  return runInNewContext("work()", { work }, { timeout: 60_000 });
}

/** Enough of an input to know it by. The seed gives the rest. */
export const excerpt = (input: unknown) =>
  String(JSON.stringify(input))
    .replace(/(.{1,24}?)\1{20,}/gs, "⟨$1…⟩")
    .slice(0, 600);
