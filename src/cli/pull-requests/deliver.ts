import { type Command, Option } from "commander";
import { checkoutWords } from "../../api/words.ts";
import type { MergeMethod } from "../../library/views.ts";
import { faultFrom } from "../../fault.ts";
import { printedWord } from "../../printed-word.ts";
import { type AskOptions, confirmed, declined, needsConfirmation, withAsking } from "../ask.ts";
import { Session } from "../session.ts";
import { createRows, mergeRows } from "./show.ts";
import { paint, plain } from "../style.ts";
import { WHICH_PULL } from "./look.ts";

export function checkout(pr: Command): void {
  pr.command("checkout")
    .description("check out a pull request's branch into a worktree")
    .argument("[pull]", WHICH_PULL)
    .action(async (pull: string | undefined, _: object, command: Command) => {
      const session = new Session(command);
      const answer = await session.pulls("checkout", { pull });
      session.answer(answer, () => [
        plain(checkoutWords(answer)),
        paint("dim", `  cd ${plain(printedWord(answer.root))}`),
      ]);
    });
}

interface CreateOptions extends AskOptions {
  title?: string;
  body?: string;
  base?: string;
  repo?: string;
  draft?: boolean;
  secrets?: boolean;
}

export function create(pr: Command): void {
  withAsking(pr.command("create"))
    .description("push this branch and open a pull request, or push to the one that it has")
    .option("--title <text>", "its title (default: from the commits)")
    .option("--body <text>", "its description (default: from the commits)")
    .option("--base <branch>", "the branch to merge into (default: the repository's own)")
    .option("--repo <owner/repository>", "where to open it (default: upstream, or a fork's parent)")
    .option("--draft", "open it as a draft")
    .option("--secrets", "push even though the commits add secret files")
    .action(async (options: CreateOptions, command: Command) => {
      const session = new Session(command);
      const { title, body, base, repo: repository, draft, secrets } = options;
      const request = { title, body, base, repository };
      const plan = await session.pulls("planCreate", request);
      if (plan.existing && (title ?? body ?? draft) !== undefined)
        session.remark([
          `${plan.existing.name} exists already, so --title, --body and --draft change nothing.`,
        ]);
      if (plan.existing && !plan.push) {
        const { name, url } = plan.existing;
        return session.answer({ result: "nothing", plan, pull: plan.existing }, () => [
          `${name} is open and up to date: ${plain(url)}`,
        ]);
      }
      session.say(createRows(plan));
      if (!(await agreed(session, plan, options, "pushed"))) return;
      const created = await session.pulls("create", { ...request, id: plan.id, draft, secrets });
      const { name, url } = created.pull;
      session.answer({ result: "done", ...created }, () => [
        `${plan.existing ? "Pushed to" : "Opened"} ${name}: ${paint("cyan", plain(url))}`,
      ]);
    });
}

export function merge(pr: Command): void {
  withAsking(pr.command("merge"))
    .description("merge a pull request on GitHub, unless its branch has moved since you saw it")
    .argument("[pull]", WHICH_PULL)
    .addOption(
      new Option("--method <method>", "how (default: the first that is allowed)").choices([
        "merge",
        "squash",
        "rebase",
      ]),
    )
    .option(
      "--head <commit>",
      "only if the branch is at this commit (default: the one that you last reviewed)",
    )
    .action(
      async (
        name: string | undefined,
        options: AskOptions & { method?: MergeMethod; head?: string },
        command: Command,
      ) => {
        const session = new Session(command);
        const plan = await session.pulls("planMerge", {
          pull: name,
          method: options.method,
          head: options.head,
        });
        const { pull, method } = plan;
        if (plan.refusal) throw faultFrom(plan.refusal);
        session.say(mergeRows(plan));
        if (!(await agreed(session, plan, options, "merged"))) return;
        const merged = await session.pulls("merge", { pull: pull.name, head: pull.head.commit, method });
        session.answer({ result: "done", ...merged }, () => [
          `Merged ${pull.name} as ${merged.commit.slice(0, 7)}.`,
          paint(
            "dim",
            `Your own branches are as they were. \`git pull\` on ${plain(pull.base.branch)} brings it in.`,
          ),
        ]);
      },
    );
}

async function agreed(
  session: Session,
  plan: object,
  { yes, dryRun }: AskOptions,
  deed: string,
): Promise<boolean> {
  if (dryRun) {
    session.answer({ result: "dry-run", plan }, () => [`Dry run: nothing was ${deed}.`]);
    return false;
  }
  if (yes) return true;
  if (!session.interactive) throw needsConfirmation(session, deed);
  if (await confirmed("Go ahead?", false)) return true;
  declined(session, deed);
  return false;
}
