import { OverLimit } from "../limits.ts";

/** Openers times characters. A megabyte may hold 200 openers, and 20 kB may be nothing else. */
const MAX_RESCAN = 200_000_000;

/**
 * The parser may scan to the end of the text for each bracket that is never closed, which takes
 * minutes on a megabyte of them. This finds such a text in one pass, before the parser sees it.
 */
export function refuseRunawayNesting(source: string): void {
  const unclosed = { "(": 0, "{": 0, "[": 0 };
  const opener = { ")": "(", "}": "{", "]": "[" } as const;
  for (const character of source) {
    if (character === "(" || character === "{" || character === "[") {
      if (++unclosed[character] * source.length > MAX_RESCAN) {
        throw new OverLimit("has too many brackets that are not closed");
      }
    } else if (character === ")" || character === "}" || character === "]") {
      unclosed[opener[character]] = Math.max(0, unclosed[opener[character]] - 1);
    }
  }
}
