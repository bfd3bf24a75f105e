import type { Context } from "./context.ts";
import { type CommandFinding, noFindings, record, sentence } from "./findings.ts";
import { MAX_LINE_BYTES, OverLimit } from "./limits.ts";
import { pathsOf } from "./paths.ts";
import { firstScope } from "./shell/scope.ts";
import type { Shell } from "./shell/shells.ts";
import { mayBeBash } from "./shell/unix-reading.ts";
import { walkScript } from "./shell/walk.ts";
import { ask, type CommandClass, gravest } from "./verdict.ts";

export interface Classification {
  class: CommandClass;
  /** One sentence for a person. */
  reason: string;
  /** False only if the line surely changes no file. */
  mayWrite: boolean;
  /** Absolute paths that the line plainly writes or deletes. A part that is not known reads `…`. */
  writes: string[];
  /** In the same form, those that it deletes, moves or empties, with all that lies below them. */
  erases: string[];
  /** Those of `writes` whose content may change, which leaves out what only `chmod` or `touch` is given. */
  edits: string[];
  /** Absolute paths of the secret files that it plainly reads. */
  secretReads: string[];
  /** If it uses keepundo's own commands or files: a sentence that says how. */
  usesControls: string | undefined;
  /** If it was not read to its end, and so may hide anything: a sentence that says why. */
  overLimit: string | undefined;
  /** What `decideCommand` applies rules and grants to. Its words are raw: do not show or store them. */
  findings: CommandFinding[];
}

const ONLY_READS: Pick<CommandFinding, "class" | "reason" | "mayWrite"> = {
  class: "safe",
  reason: "The line only reads.",
  mayWrite: false,
};

/** Says what a command line would do, without running any of it. The gravest part gives the class. */
export function classify(line: string, context: Context, shell: Shell = "bash"): Classification {
  const findings = noFindings(line, shell, pathsOf(context));
  let overLimit: string | undefined;
  try {
    if (Buffer.byteLength(line) > MAX_LINE_BYTES) throw new OverLimit("is longer than 1 MB");
    // Unix shells differ on a BOM and on CRLF, so both readings count.
    const clean = line.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
    for (const reading of new Set(shell === "bash" ? [clean, line] : [clean]))
      walkScript(reading, firstScope(findings, shell));
    if (shell !== "bash" && mayBeBash(clean, shell, findings))
      walkScript(clean, firstScope(findings, "bash"));
  } catch (error) {
    if (!(error instanceof OverLimit)) throw error;
    overLimit = sentence(undefined, error.message);
    record(findings, ask(error.message));
  }

  const worst = gravest(ONLY_READS, findings.all);
  return {
    class: worst.class,
    reason: worst.class === "ask" ? (overLimit ?? findings.usesControls ?? worst.reason) : worst.reason,
    mayWrite: worst.mayWrite,
    writes: [...findings.writes],
    erases: [...findings.erases],
    edits: [...findings.edits],
    secretReads: [...findings.secretReads],
    usesControls: findings.usesControls,
    overLimit,
    findings: findings.all,
  };
}
