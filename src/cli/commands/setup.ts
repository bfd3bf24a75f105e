import { homedir } from "node:os";
import { sep } from "node:path";
import type { Command } from "commander";
import type { AgentChange } from "../../agents/setup/setup.ts";
import { rememberEnvironment } from "../../api/daemon-environment.ts";
import { Fault, type FaultData } from "../../fault.ts";
import { places } from "../../places.ts";
import { type AskOptions, confirmed, declined, withAsking } from "../ask.ts";
import { EXIT, Session } from "../session.ts";
import { paint, plain } from "../style.ts";

const SECRETS =
  "Secret files such as .env are recorded too, encrypted, so that they can be brought back. To leave one out:\n" +
  `  keepundo config set capture.exclude '["**/.env"]'`;

const OFFER =
  "Register the MCP server too? With it an agent can list and undo its own edits, and ask for a second opinion, as with /rubber-duck.";

export function setup(program: Command): void {
  withAsking(program.command("setup"))
    .description("hook into your coding agents, so that every prompt becomes a turn")
    .argument("[agent...]", "such as claude or codex (default: all that are found)")
    .option("--remove", "take keepundo's hooks, MCP server and command out again")
    .option("--no-mcp", "do not register the MCP server, or add /rubber-duck")
    .action(
      async (
        agents: string[],
        options: AskOptions & { remove?: boolean; mcp: boolean },
        command: Command,
      ) => {
        const { applySetup, planSetup } = await import("../../agents/setup/setup.ts");
        const session = new Session(command);
        const { yes, dryRun, remove = false } = options;
        let { mcp } = options;
        const plan = planSetup(places(), { agents, remove, mcp });
        if (plan.length === 0) {
          const hint =
            "Name yours, as in `keepundo setup claude`. `keepundo run -- COMMAND` records any other.";
          throw new Fault("failed", "No coding agent was found on this machine.", hint);
        }
        session.say(planRows(plan, remove, dryRun === true));
        if (dryRun) return finish(session, "dry-run", plan, ["Dry run: nothing was changed."]);

        if (plan.some(writes) && !yes) {
          if (!session.interactive) {
            const message = "Nothing was written, since there is no terminal to ask on.";
            throw new Fault("needs-confirmation", message, "Pass --yes, or --dry-run to see the plan.");
          }
          if (!(await confirmed("Go ahead?", true))) return declined(session, "written");
          if (!remove && plan.some((each) => isWritten(each.mcp))) mcp = await confirmed(OFFER, true);
        }
        const done = applySetup(places(), { agents, remove, mcp });
        if (!remove) rememberEnvironment(places());
        const newFailures = done.filter((each, index) => errorOf(each) && !errorOf(plan[index]));
        const rows = [
          ...planRows(newFailures, remove, false),
          ...(remove ? removedRows(done) : addedRows(done)),
        ];
        finish(session, done.some(writes) ? "done" : "nothing", done, rows);
      },
    );
}

function writes(agent: AgentChange): boolean {
  return [agent, agent.mcp, agent.command].some(isWritten);
}

function isWritten(file: AgentChange["mcp"]): boolean {
  return file !== undefined && file.change !== "none" && file.change !== "failed";
}

function errorOf(agent: AgentChange | undefined): AgentChange["error"] {
  return agent?.error ?? agent?.mcp?.error ?? agent?.command?.error;
}

function shortened(file: string): string {
  return plain(file.startsWith(homedir() + sep) ? `~${file.slice(homedir().length)}` : file);
}

function companionRows({ companion }: AgentChange): string[] {
  if (!companion || companion.change === "none") return [];
  return [
    companion.change === "delete"
      ? `delete ${shortened(companion.file)}`
      : `write ${shortened(companion.file)}, which they need`,
  ];
}

function serverRows({ mcp, error }: AgentChange, remove: boolean): string[] {
  if (!mcp || error || mcp.change === "none") return [];
  if (mcp.error) return leftAloneRows("MCP server", mcp.error);
  return [`${remove ? "take the MCP server out of" : "register the MCP server in"} ${shortened(mcp.file)}`];
}

function commandRows({ command, mcp, error }: AgentChange, remove: boolean): string[] {
  if (!command || (!remove && (error || mcp?.error))) return [];
  if (command.error) return leftAloneRows("The rubber-duck command", command.error);
  const file = shortened(command.file);
  if (command.isTheirs) return [paint("dim", `leave your own ${file} as it is`)];
  if (command.change === "none") return [];
  return [remove ? `delete ${file}` : `add the rubber-duck command in ${file}`];
}

function leftAloneRows(what: string, { message, hint }: FaultData): string[] {
  return [paint("red", `${what} left alone. ${plain(message)}`), paint("dim", plain(hint))];
}

function finish(session: Session, result: string, agents: AgentChange[], rows: string[]): void {
  const error = agents.map(errorOf).find(Boolean);
  if (error) process.exitCode = agents.every(({ error }) => error) ? EXIT.failed : EXIT.refused;
  session.answer({ result: error && result === "done" ? "partial" : result, agents, error }, () => rows);
}

function planRows(plan: AgentChange[], remove: boolean, inFull: boolean): string[] {
  const width = Math.max(...plan.map(({ title }) => title.length));
  return plan.flatMap((agent) => {
    const { title, file, change, adds, error } = agent;
    const path = shortened(file);
    const what = {
      none: paint("dim", remove ? "has no hooks of ours" : `is set up already, in ${path}`),
      create: `create ${path} with keepundo's hooks`,
      edit: remove
        ? `take keepundo's hooks out of ${path}`
        : `add keepundo's hooks to ${path}; the rest stays as it is`,
      delete: `delete ${path}, which holds only keepundo's hooks`,
      failed: paint("red", `left alone. ${plain(error?.message ?? "")}`),
    }[change];
    const details = error ? [error.hint] : inFull && adds ? adds.trimEnd().split("\n") : [];
    return [
      `${title.padEnd(width)}  ${what}`,
      ...details.map((line) => paint("dim", `    ${plain(line)}`)),
      ...[...companionRows(agent), ...serverRows(agent, remove), ...commandRows(agent, remove)].map(
        (row) => `${"".padEnd(width)}  ${row}`,
      ),
    ];
  });
}

function addedRows(done: AgentChange[]): string[] {
  const added = done.filter(writes);
  if (added.length === 0) return ["Nothing was changed."];
  return [
    "",
    `Set up ${added.map(({ title }) => title).join(", ")}. Restart any that is running; then each prompt is a turn.`,
    ...added.flatMap(({ title, trustStep }) =>
      trustStep ? paint("yellow", `${title} needs one more step. ${trustStep}`) : [],
    ),
    ...(/[\\/](_npx|dlx)[\\/]/.test(import.meta.dirname)
      ? [paint("yellow", "This copy of keepundo lies in a cache. Keep it with `npm install -g keepundo`.")]
      : []),
    SECRETS,
    "Destructive git and writes to sensitive files now ask first. `keepundo config set approvals.mode auto` asks for more.",
    paint("dim", "`keepundo doctor` proves that the hooks work. `keepundo setup --remove` takes them out."),
  ];
}

function removedRows(done: AgentChange[]): string[] {
  return [done.some(writes) ? "Removed. What has been recorded is still there." : "Nothing was changed."];
}
