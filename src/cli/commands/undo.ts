import type { Command } from "commander";
import { act, withSwitching, type WriteOptions, writingOf } from "../act.ts";
import { type SelectorOptions, selectorsOf, withSelectors } from "../options.ts";
import { Session } from "../session.ts";

export function undo(program: Command): void {
  withSwitching(withSelectors(program.command("undo")))
    .description("take back a hunk, a file or a turn (default: the latest turn)")
    .option("--unsure", "take edits that may be your own, too")
    .action(
      (paths: string[], options: SelectorOptions & WriteOptions & { unsure?: boolean }, command: Command) => {
        const session = new Session(command);
        const selectors = selectorsOf(session, paths, options);
        return act(
          session,
          { verb: "undo", ...selectors, ...writingOf(options), unsure: options.unsure },
          options,
        );
      },
    );
}
