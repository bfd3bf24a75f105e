import { z } from "zod";
import { Fault } from "../../fault.ts";
import { describeAuthor } from "../../history/author.ts";
import { kindOf } from "../../history/content.ts";
import { Lineage } from "../../history/following/lineage.ts";
import { threadNameOf } from "../../history/lookup.ts";
import { requestOf } from "../../history/prompts.ts";
import { standingOf } from "../../history/standing.ts";
import { type Edit, isVisible } from "../../ledger/ledger.ts";
import { always, declareCall } from "../core/call.ts";
import type { Core } from "../core/core.ts";
import { recordedPath } from "../core/recorded-path.ts";
import { contentIn } from "../core/versions.ts";
import { capture, QUICK } from "../recording/capture.ts";
import type { Blame, BlameLine } from "../views/changes.ts";
import { UNCOVERED_WORDS } from "../views/reasons.ts";
import { lineText, masked, revealed } from "./change.ts";
import { charsetOf } from "./charset.ts";

const MAX_PROMPT = 200;

/** Line → edit → step → turn → prompt. */
export const blame = declareCall({
  request: z.object({ path: z.string(), reveal: z.boolean().optional() }),
  openTo: "page",
  isRepeatable: always,
  givesWay: true,
  async run(core, request): Promise<Blame> {
    const { ledgers, history, tree } = core;
    const path = recordedPath(core, request.path);
    await capture(core, QUICK);
    const version = tree.versionAt(path);
    if (version.kind === "uncovered") {
      throw new Fault(
        "not-covered",
        `${path} is not covered: ${UNCOVERED_WORDS[version.why]}.`,
        "`capture.include` covers ignored files.",
      );
    }
    if (version.kind !== "file")
      throw new Fault("unknown-path", `${path || "."} is not a file in this workspace.`, "Check the path.");
    if ((version.sealed || core.coverage.isSecret(path)) && !request.reveal) {
      throw new Fault("not-covered", `${path} is sealed.`, "Pass --reveal to see it.");
    }
    const content = revealed(core, contentIn(core, version));
    if (kindOf(content) !== "text")
      throw new Fault(
        "not-covered",
        `${path} has no lines: it is binary or over 16 MB.`,
        "`keepundo log` shows who changed it.",
      );

    const ledger = history.paths.has(path) ? ledgers.of(path) : undefined;
    const cells = ledger?.lines.filter((cell) => isVisible(cell));
    const whole = ledger?.forms.findLast((cell) => isVisible(cell));
    const secrets = request.reveal ? undefined : core.store.blobs.secrets;
    const [lineage, charset] = [new Lineage(ledgers), charsetOf(core, path)];
    const lines = content.lines.map((line, index) => {
      const cell = cells?.[index];
      const edit = cell ? lineage.writerOf(cell) : whole?.addedBy;
      return {
        text: lineText(masked(secrets, line), content, charset).text,
        ...(edit && authorship(core, edit)),
      };
    });
    return { path, lines };
  },
});

function authorship({ ledgers }: Core, edit: Edit): Omit<BlameLine, "text"> {
  const author = ledgers.authorOf(edit);
  const [turn] = author.kind === "agent" ? author.turns : [];
  if (author.kind !== "agent" || !turn) return { author: describeAuthor(author) };
  return {
    author: describeAuthor(author),
    thread: threadNameOf(turn.thread),
    turn: turn.number,
    prompt: requestOf(turn).slice(0, MAX_PROMPT),
    certainty: author.certainty,
    standing: standingOf(ledgers, edit),
  };
}
