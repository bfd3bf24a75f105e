import { z } from "zod";
import type { OwnTool } from "../../agents/own-tools.ts";
import { critiqueText } from "../../features/model-review/words.ts";
import { diagnosticsLines } from "../../features/diagnostics/words.ts";
import { PLAN_WORDS, wordsForUse } from "../../api/plans.ts";
import { CLOSE_CALLS } from "../../api/words.ts";
import type { FileDiff, Outcome } from "../../library/views.ts";
import { diffAsOne, outcomeAsOne } from "../../engine/views/parts.ts";
import { Fault } from "../../fault.ts";
import { firstOf } from "../../text.ts";
import type { Session } from "../session.ts";

interface ToolContext {
  session: Session;
  thread: string;
}

interface McpTool {
  description: string;
  input: z.ZodObject;
  annotations: { readOnlyHint: boolean; destructiveHint?: boolean; openWorldHint: boolean };
  run: (caller: ToolContext, request: unknown) => Promise<string>;
}

const READS = { readOnlyHint: true, openWorldHint: false };
const MAX_LINES = 400;
/** In seconds. The least patient agents give up on a tool after 60. */
const PATIENCE = 45;

const paths = z.array(z.string().min(1)).min(1).optional();

export const TOOLS: Record<OwnTool, McpTool> = {
  changes: tool(
    "List your changes that the user has not yet kept or undone: each file, with the id, line and size of its hunks.",
    { paths: paths.describe("Only these files or folders.") },
    READS,
    async ({ session, thread }, request) => {
      const diff = await session.call("diff", { thread, paths: session.paths(request.paths ?? []) });
      return listed(diffAsOne(diff).files.flatMap(fileLines)) || "You have no pending changes.";
    },
  ),
  feedback: tool(
    "Read what the user has sent you since you last heard: comments on your changes, and what they undid. Each is given once.",
    {},
    READS,
    async ({ session, thread }) =>
      (await session.call("takeNotice", { thread })).text ?? "There is nothing new.",
  ),
  diagnostics: tool(
    "List the errors and warnings that language servers find in the files that you changed, and which of them you introduced.",
    {},
    READS,
    async ({ session, thread }) =>
      diagnosticsLines(await session.diagnostics("get", { thread, wait: 30 })).join("\n"),
  ),
  checkpoint: tool(
    "Name the project's present state, so that the user can return to it. Use it before a risky step.",
    { name: z.string().min(1).max(200).optional() },
    { ...READS, readOnlyHint: false, destructiveHint: false },
    async ({ session }, { name }) =>
      `Made the checkpoint ${JSON.stringify((await session.call("checkpoint", { name })).name)}.`,
  ),
  undo: tool(
    "Take back your own pending edits exactly, and nobody else's. Prefer it to git checkout or restore, which also destroy the user's work. Give paths, hunks, turn or all.",
    {
      paths: paths.describe("Your edits in these files or folders."),
      hunks: z.array(z.string().min(1).max(200)).min(1).optional().describe("Ids from the changes tool."),
      turn: z.int().min(1).max(1_000_000).optional().describe("Your edits in this turn."),
      all: z.boolean().optional(),
    },
    { ...READS, readOnlyHint: false, destructiveHint: false },
    async ({ session, thread }, { hunks, turn, all, ...request }) => {
      if (!(request.paths ?? hunks ?? turn ?? all))
        throw new Fault("usage", "Nothing was undone.", "Give paths, hunks, turn or all.");
      const picked = { thread, hunks, turn, all, paths: session.paths(request.paths ?? []) };
      const plan = await session.call("plan", { verb: "undo", own: true, ...picked });
      if (plan.running.length > 0)
        throw new Fault(
          "busy",
          "Nothing was undone, since another tool call is running.",
          "Try again when it has ended.",
        );
      return undoneText(outcomeAsOne(await session.call("apply", plan)));
    },
  ),
  second_opinion: tool(
    "Have another model, the rubber duck, criticise your plan, code and tests. It answers in blocking issues, non-blocking issues and suggestions. It sees the user's requests and your changes but not this conversation, so put your plan in the question.",
    {
      question: z.string().max(10_000).optional(),
      wait_for: z
        .string()
        .min(1)
        .max(200)
        .optional()
        .describe("The id of one that was not ready, instead of a question."),
    },
    { readOnlyHint: false, destructiveHint: false, openWorldHint: true },
    async ({ session, thread }, { question, wait_for: id }) => {
      const critique = await session.critic("consult", {
        thread,
        question,
        id,
        seconds: PATIENCE,
      });
      if (critique.state === "running")
        return `The critic is still reading. Call second_opinion with wait_for "${critique.id}", or go on and get it as feedback.`;
      return critiqueText(critique, critique.findings);
    },
  ),
};

function tool<Shape extends z.ZodRawShape>(
  description: string,
  shape: Shape,
  annotations: McpTool["annotations"],
  run: (caller: ToolContext, request: z.output<z.ZodObject<Shape, z.core.$strict>>) => Promise<string>,
): McpTool {
  // Strict, since a misspelt filter must not widen an undo.
  const input = z.strictObject(shape);
  return {
    description,
    input,
    annotations,
    run: (caller, request) => run(caller, input.parse(request ?? {})),
  };
}

/** No content: the agent can read its files, and a sealed one's is not for us to give. */
function fileLines({ path, oldPath, status, kind, hunks }: FileDiff): string[] {
  return [
    `${JSON.stringify(path)}: ${status}${oldPath ? ` from ${JSON.stringify(oldPath)}` : ""}${kind === "text" ? "" : `, ${kind}`}`,
    ...hunks.map(({ id, line, added, removed, turns, certainty }) => {
      const doubt = certainty === "unsure" || certainty === "shared" ? ", perhaps not yours" : "";
      return `  hunk ${id}: line ${line}, +${added} -${removed}, turn ${turns.join(" and ")}${doubt}`;
    }),
  ];
}

function undoneText({ result, plan, written, left }: Outcome): string {
  const leftLines = left.map(
    ({ path, reason, doubt }) =>
      `Left ${JSON.stringify(path)}: ${doubt ? "it may not be your edit" : reason}`,
  );
  const useLines = plan.uses.map((use) => `${PLAN_WORDS.uses}: ${wordsForUse(use)}`);
  if (result !== "refused")
    return (
      listed([
        ...written.map((path) => `Undid your edits in ${JSON.stringify(path)}`),
        ...leftLines,
        ...useLines,
      ]) || "There was nothing to undo."
    );
  const why = plan.files.flatMap(({ path, closeCall }) =>
    closeCall ? `${JSON.stringify(path)} is a close call: ${CLOSE_CALLS[closeCall.why]}.` : [],
  );
  throw new Fault(
    "usage",
    listed(["Nothing was undone.", ...why, ...leftLines]),
    "\nEdit by hand, or ask the user.",
  );
}

function listed(lines: string[]): string {
  return firstOf(lines, MAX_LINES, (more) => `${more} lines`).join("\n");
}
