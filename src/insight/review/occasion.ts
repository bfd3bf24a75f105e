/** What brings a second opinion unasked. */
export type Occasion = "plan" | "tests" | "failures";

/** Below these, a turn is small. */
export const LEAST = { steps: 3, lines: 20, failures: 3 } as const;
