import { text } from "node:stream/consumers";
import type { Command } from "commander";
import { exitCodeFor, postHook } from "../../agents/post.ts";
import { Client } from "../../api/client.ts";
import { places } from "../../places.ts";
import { isAlive } from "../../programs.ts";

/** Milliseconds between looks at whether anyone still waits for the answer. */
const LOOK_EVERY = 250;

/** Run by the hook launcher: with the exit code of its own attempt if that has failed, and without if it makes none. */
export function hook(program: Command): void {
  program
    .command("hook <agent> <hook> [failed]", { hidden: true })
    .action(async (agent: string, hook: string, failed: string | undefined) => {
      // An agent ends only the process that it started. To leave with that one withdraws a call that waits.
      const parent = process.ppid;
      if (isAlive(parent)) setInterval(() => isAlive(parent) || process.exit(0), LOOK_EVERY).unref();
      const payload = await text(process.stdin);
      const recover = async (code: string): Promise<string> => {
        const { deliver } = await import("../../features/conversations/attached/fallback.ts");
        return deliver(places(), { agent, hook, payload, failed: code }, () => new Client().about());
      };
      const answer = await (failed
        ? recover(failed)
        : postHook(places().socket, agent, hook, payload).catch((error) => recover(`${exitCodeFor(error)}`)));
      // A call to a daemon that hangs may still be open.
      process.stdout.write(answer, () => process.exit(0));
    });
}
