import { VERBS } from "../api/words.ts";

/** A turn has a button for each, so here a rewind is not called an undo. */
export const DEEDS: typeof VERBS = { ...VERBS, rewind: { do: "Rewind", did: "Rewound" } };

/** Control characters, marks that reorder or hide text, and the lone surrogates that stand for stray bytes. */
const UNSEEN = /(?![\t\n])[\p{Cc}\p{Cs}\u200b\u202a-\u202e\u2066-\u2069]/gu;

/** Text from a file or a name, with nothing in it that could make it read as something else. */
export function legible(text: string): string {
  return text.replace(
    UNSEEN,
    (char) => `‹U+${char.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}›`,
  );
}

const NUMBER = new Intl.NumberFormat("en");

export function figure(count: number): string {
  return NUMBER.format(count);
}

export function plural(count: number, noun: string): string {
  return `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function lastName(path: string): string {
  return path.split(/[/\\]/).at(-1) ?? path;
}

export function ago(time: number): string {
  const minutes = Math.floor((Date.now() - time) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes} min ago`;
  return minutes < 1440
    ? `${Math.floor(minutes / 60)} h ago`
    : `${plural(Math.floor(minutes / 1440), "day")} ago`;
}

export function size(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(bytes, 1)) / 3));
  return `${(bytes / 1000 ** power).toFixed(power > 1 ? 1 : 0)} ${["bytes", "kB", "MB", "GB"][power]}`;
}
