import type { Command } from "commander";
import type { CommitOutcome, CommitPlan } from "../../library/views.ts";
import { Fault } from "../../fault.ts";
import { capitalised } from "../../text.ts";
import { type AskOptions, confirmed, declined, endDryRun, endWith, withAsking } from "../ask.ts";
import { withWork, workOf, type WorkOptions } from "../options.ts";
import { gathering } from "../repeated-options.ts";
import { EXIT, Session } from "../session.ts";
import { commitOutcomeRows, commitPlanRows, failureRows, messageRows } from "../show-commit.ts";

interface Options extends AskOptions, WorkOptions {
  partial?: boolean;
  withMine?: boolean;
  eachTurn?: boolean;
  check?: boolean;
  message?: string;
}

export function stage(program: Command): void {
  givingToGit(program, "stage").description("put the kept lines, and no others, in git's index");
}

export function commit(program: Command): void {
  givingToGit(program, "commit")
    .description("commit the kept lines, and no others")
    .option("--each-turn", "one commit for each turn, each with its own draft message")
    .option("--check", "run the project's check on the result first, and commit nothing if it fails")
    .option(
      "-m, --message <text>",
      "the message; each repeat is a paragraph (default: a draft from the prompts)",
      gathering((text: string, earlier?: string) => (earlier === undefined ? text : `${earlier}\n\n${text}`)),
    );
}

function givingToGit(program: Command, verb: CommitPlan["verb"]): Command {
  return withWork(withAsking(program.command(verb)), "these turns' lines, kept or not")
    .argument("[path...]", "only these files or folders")
    .option("--with-mine", "your own uncommitted lines in those files too")
    .option("--partial", "take the clear files even if others are blocked")
    .action((paths: string[], options: Options, command: Command) =>
      give(new Session(command), verb, paths, options),
    );
}

/** No working file is written, so all there is to ask about is the person's own lines, and messages that they have not seen. */
async function give(
  session: Session,
  verb: CommitPlan["verb"],
  paths: string[],
  options: Options,
): Promise<void> {
  const { partial, withMine, eachTurn, message, yes, dryRun } = options;
  if (eachTurn && message !== undefined)
    throw new Fault(
      "usage",
      "-m is the message of one commit, and --each-turn makes several.",
      "Leave out -m: each has a draft, whose subject you can edit in a terminal. Or commit one at a time, with --turn N -m MESSAGE.",
    );
  const request = { verb, ...workOf(options), partial, withMine, eachTurn, paths: session.paths(paths) };
  const needsNoAnswer = yes || verb === "stage" || message !== undefined;
  const skipsPlan = needsNoAnswer && !dryRun && !options.check && !eachTurn;
  const direct = skipsPlan ? await session.call("applyCommit", { request, message }) : undefined;
  const plan = direct?.plan ?? (await session.call("planCommit", request));
  session.say(commitPlanRows(plan));
  if (plan.needsMine.length > 0 && session.interactive && !yes && !dryRun && !partial) {
    const question = `${capitalised(verb)} your own uncommitted lines too, in every file of the plan? (--with-mine)`;
    if (await confirmed(question, false)) return give(session, verb, paths, { ...options, withMine: true });
  }
  if (options.check && plan.files.length > 0 && !plan.refusal)
    await (await import("../tryouts/try.ts")).requireCheck(session, { of: "commit", request }, "committed");
  const drafted = verb === "commit" && message === undefined && plan.files.length > 0 && !plan.refusal;
  if (drafted && !plan.series) session.say(messageRows(plan.message));
  if (direct) return finish(session, direct);
  if (dryRun) return endDryRun(session, plan, plan.refusal && `${plan.refusal.message} ${plan.refusal.hint}`);
  const drafts = plan.series?.map((each) => each.message) ?? [plan.message];
  const messages = drafted && !yes ? await agreed(session, drafts) : undefined;
  if (messages === false) return declined(session, "committed");
  let made = 0;
  try {
    const outcome = await session.call("applyCommit", { request, id: plan.id, message, messages });
    made = outcome.commits?.length ?? 1;
    finish(session, outcome);
  } catch (error) {
    throw drafts.length > 1 ? asCutShort(error) : error;
  } finally {
    // What was typed, and is in no commit, would be lost.
    const typed = messages?.filter((each, index) => index >= made && each !== drafts[index]);
    session.say(typed?.flatMap(messageRows) ?? []);
  }
}

/** Only a daemon that has died leaves it unknown how far a series came. */
function asCutShort(error: unknown): unknown {
  if (!(error instanceof Fault) || error.code !== "no-daemon") return error;
  const hint = "`git log` shows which commits were made, and the same command commits the rest.";
  return new Fault(error.code, error.message, hint);
}

async function agreed(session: Session, drafts: string[]): Promise<string[] | false> {
  if (!session.interactive)
    throw new Fault(
      "needs-confirmation",
      "Nothing was committed, since there is no message.",
      drafts.length > 1 ? "Pass --yes to take the drafts." : "Pass -m MESSAGE, or --yes to take the draft.",
    );
  const { select, text } = await import("@clack/prompts");
  if (drafts.length > 1) {
    const choice = await select({
      message: `Make these ${drafts.length} commits?`,
      options: [
        { value: "commit", label: "Commit" },
        { value: "edit", label: "Edit the subjects first" },
        { value: "stop", label: "Stop" },
      ],
    });
    if (choice !== "edit") return choice === "commit" && drafts;
  }
  const messages: string[] = [];
  for (const [index, draft] of drafts.entries()) {
    const [subject = "", ...body] = draft.split("\n");
    const which = drafts.length > 1 ? ` ${index + 1} of ${drafts.length}` : "";
    const enter = index === drafts.length - 1 ? "commits" : "goes on";
    const typed = await text({
      message: `Subject${which} (Enter ${enter}, Esc stops)`,
      initialValue: subject,
    });
    if (typeof typed !== "string" || typed.trim() === "") return false;
    messages.push([typed, ...body].join("\n"));
  }
  return messages;
}

function finish(session: Session, outcome: CommitOutcome): void {
  const { plan, failure } = outcome;
  const { why = "not-covered", message = "Every file was left out.", hint = "" } = plan.refusal ?? {};
  endWith(session, outcome, { code: why, message, hint }, () => commitOutcomeRows(outcome));
  if (failure && failure.code !== "stale") process.exitCode = EXIT.failed;
  if (!session.json) session.remark(failureRows(outcome));
}
