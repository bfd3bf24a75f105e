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

const NUMBER = new Intl.NumberFormat("en");

export function figure(count: number): string {
  return NUMBER.format(count);
}

export function plural(count: number, noun: string): string {
  return `${figure(count)} ${noun}${count === 1 ? "" : "s"}`;
}
