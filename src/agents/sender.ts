/** Some agents run hooks that were written for another, so one event can reach keepundo by several ways. */
import { homedir } from "node:os";
import { join } from "node:path";
import { readConfig } from "../disk/config-file.ts";
import { ifReadable } from "../fault.ts";
import { type Adapter, LAUNCHER_NAME, parsedPayload } from "./adapter.ts";
import { adapterNamed, adapters } from "./adapters.ts";

export interface Sender {
  adapter: Adapter;
  /** Its own name for the hook. Missing if the event is to be ignored: it comes by another way too. */
  hook: string | undefined;
}

/**
 * The agent that has run `agent`'s hook. Law: of the ways by which one event comes, exactly one counts. That is the
 * sender's own hook if it is set up, and otherwise the first that it borrows.
 */
export function senderOf(agent: string, hook: string, text: string): Sender {
  const owner = { adapter: adapterNamed(agent), hook };
  if (!adapters.some(({ borrows }) => borrows?.some(({ from }) => from === agent))) return owner;
  const payload = ifReadable(() => parsedPayload(text));
  for (const adapter of adapters) {
    const { borrows = [] } = adapter;
    const loan = borrows.find(({ from, isSender }) => from === agent && isSender(payload));
    if (!loan) continue;
    const earlier = borrows.slice(0, borrows.indexOf(loan)).map(({ from }) => adapterNamed(from));
    const comesTwice = [adapter, ...earlier].some(hasHooks);
    return { adapter, hook: comesTwice || !Object.hasOwn(loan.hooks, hook) ? undefined : loan.hooks[hook] };
  }
  return owner;
}

/** In the usual folder: nobody borrows from one that a variable has moved. */
function hasHooks(adapter: Adapter): boolean {
  const file = join(adapter.folder({}, homedir()), adapter.file);
  return ifReadable(() => readConfig(file)?.includes(LAUNCHER_NAME)) ?? false;
}
