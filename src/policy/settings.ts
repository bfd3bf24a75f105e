import { z } from "zod";

const commandRules = z.array(z.string().regex(/\S/, "A rule needs at least the name of a program."));

const fields = {
  mode: z
    .enum(["ask", "auto", "run-everything"])
    .describe(
      "Which commands ask: every one (ask), all but read-only ones (auto), or only the guarded ones (run-everything). " +
        "Until it is set, an attached agent keeps its own prompts and a hosted one runs in auto.",
    ),
  protectDestructiveGit: z
    .boolean()
    .describe("Ask before git commands that can lose work or rewrite history, in every mode."),
  requireEditApproval: z.boolean().describe("Hold each write for approval before it lands."),
  files: z
    .record(z.string().min(1).max(1000), z.boolean())
    .describe(
      "Globs in order, the last match winning: false always asks before a write, true does not. " +
        "They follow the built-in rules for secrets, editor and agent settings, and git's hooks and config.",
    ),
  allow: commandRules.describe('Commands that run unasked, by their first words, such as "npm test".'),
  ask: commandRules.describe('Commands that ask in every mode, such as "npm publish".'),
  deny: commandRules.describe('Commands that never run, such as "terraform destroy".'),
  holdSeconds: z
    .int()
    .min(1)
    .max(86_400)
    .describe("How long an attached agent's call waits for an answer before it is denied."),
};

/** The user's `approvals` settings. */
export const approvalsSchema = z.strictObject({
  mode: fields.mode.optional(),
  protectDestructiveGit: fields.protectDestructiveGit.default(true),
  requireEditApproval: fields.requireEditApproval.default(false),
  files: fields.files.default({}),
  allow: fields.allow.default([]),
  ask: fields.ask.default([]),
  deny: fields.deny.default([]),
  holdSeconds: fields.holdSeconds.default(120),
});

/** A project's `approvals`. It has no defaults: what it leaves out stays as the user set it. */
export const projectApprovalsSchema = z.strictObject(fields).partial();

export type Approvals = z.output<typeof approvalsSchema>;
export type ProjectApprovals = z.output<typeof projectApprovalsSchema>;
