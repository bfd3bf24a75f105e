const MILDEST_FIRST = ["safe", "ask", "destructive-git", "blocked"] as const;

export type CommandClass = (typeof MILDEST_FIRST)[number];

/** What is thought of one thing that a line does. */
export interface Verdict {
  class: CommandClass;
  /** The end of a sentence that starts with the command's name, such as "deletes a stash". */
  does: string;
  mayWrite: boolean;
}

export const SAFE: Verdict = { class: "safe", does: "only reads", mayWrite: false };

export function ask(does: string): Verdict {
  return { class: "ask", does, mayWrite: true };
}

/** Changes nothing, but may show what the agent should not see. */
export function reveals(does: string): Verdict {
  return { class: "ask", does, mayWrite: false };
}

export function destructive(does: string): Verdict {
  return { class: "destructive-git", does, mayWrite: true };
}

export function blocked(does: string): Verdict {
  return { class: "blocked", does, mayWrite: true };
}

/** The one with the graver class; the first if they are equal. */
export function graver<T extends { class: CommandClass }>(first: T, second: T): T {
  return MILDEST_FIRST.indexOf(second.class) > MILDEST_FIRST.indexOf(first.class) ? second : first;
}
