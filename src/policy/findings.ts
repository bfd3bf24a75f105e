import { createHash } from "node:crypto";
import { EXPANDS_TOO_FAR, MAX_CHARACTERS, MAX_WORDS, OverLimit } from "./limits.ts";
import type { Paths } from "./paths.ts";
import type { Shell } from "./shell/shells.ts";
import type { CommandClass, Verdict } from "./verdict.ts";
import { quote } from "./words.ts";

/** One thing that a line does. Rules and grants apply to each by itself. */
export interface CommandFinding {
  class: CommandClass;
  reason: string;
  mayWrite: boolean;
  losesNothing?: Verdict["losesNothing"];
  /** For destructive git, those of `words` that make it so. Missing if they are not known, and no rule can lift it. */
  form?: readonly string[];
  /** The simple command or assignment. Empty for what no rule can name, such as a redirect. */
  words: readonly string[];
  /**
   * For a command of PowerShell or cmd, whose `words` are those of the Unix tool that does the same:
   * the command as it was typed, and with its full name.
   */
  spellings?: readonly (readonly string[])[];
  /** The folder that a simple command runs in. */
  cwd?: string;
  /** The wrappers written in front of `words`, such as `timeout 60`. */
  prefix: readonly string[];
  /** It does nothing but start commands that have findings of their own. */
  transparent: boolean;
  /** Equal for findings that do the same, so that a grant for one holds for the other. */
  identity: string;
}

/** What has been learned of a line so far. */
export interface Findings {
  readonly paths: Paths;
  /** The identity of a finding that only has a meaning within this very line. */
  readonly lineIdentity: string;
  readonly all: CommandFinding[];
  readonly writes: Set<string>;
  readonly edits: Set<string>;
  readonly erases: Set<string>;
  readonly secretReads: Set<string>;
  usesControls?: string;
  readonly spent: { words: number; characters: number };
}

export function noFindings(line: string, shell: Shell, paths: Paths): Findings {
  return {
    paths,
    lineIdentity: identityOf([shell === "bash" ? "line" : shell, paths.cwd, line]),
    all: [],
    writes: new Set(),
    edits: new Set(),
    erases: new Set(),
    secretReads: new Set(),
    spent: { words: 0, characters: 0 },
  };
}

/** Records a verdict on `subject`, which is a command's name or else the line as a whole. */
export function record(
  findings: Findings,
  verdict: Verdict,
  subject?: string,
  more?: Partial<CommandFinding>,
): void {
  findings.all.push({
    class: verdict.class,
    reason: sentence(subject, verdict.does),
    mayWrite: verdict.mayWrite,
    losesNothing: verdict.losesNothing,
    words: [],
    prefix: [],
    transparent: false,
    identity: findings.lineIdentity,
    ...more,
  });
}

/** A hash, so that a grant can be stored even if its line holds a secret. */
export function identityOf(parts: readonly string[]): string {
  return createHash("sha256").update(JSON.stringify(parts)).digest("base64url");
}

export function sentence(subject: string | undefined, does: string): string {
  return `${subject === undefined ? "The line" : quote(subject)} ${does}.`;
}

/** Counts work, so that no line takes long, however it multiplies itself. */
export function spend({ spent }: Findings, words: number, characters: number): void {
  spent.words += words;
  spent.characters += characters;
  if (spent.words > MAX_WORDS || spent.characters > MAX_CHARACTERS) {
    throw new OverLimit(EXPANDS_TOO_FAR);
  }
}
