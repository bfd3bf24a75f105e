// Text and numbers as the page and the editor show them.

/** Control characters, marks that reorder or hide text, and the lone surrogates that stand for stray bytes. */
const UNSEEN = /(?![\t\n])[\p{Cc}\p{Cs}\u200b\u202a-\u202e\u2066-\u2069]/gu;

/** Text from a file or a name, with nothing in it that could make it read as something else. */
export function legible(text: string): string {
  return text.replace(
    UNSEEN,
    (char) => `‹U+${char.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}›`,
  );
}

/** `Intl` would add a tenth to the time of a command. */
export function figure(count: number): string {
  return String(count).replace(/(?<=^-?\d+)(?=(\d{3})+(\.|$))/g, ",");
}

export function plural(count: number, noun: string): string {
  return `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function ago(time: number): string {
  const minutes = Math.floor((Date.now() - time) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes} min ago`;
  return `${minutes < 1440 ? plural(Math.floor(minutes / 60), "hour") : plural(Math.floor(minutes / 1440), "day")} ago`;
}

export function size(bytes: number): string {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(bytes, 1)) / 3));
  return `${(bytes / 1000 ** power).toFixed(power > 1 ? 1 : 0)} ${["bytes", "kB", "MB", "GB"][power]}`;
}
