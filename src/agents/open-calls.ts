import { hash } from "node:crypto";
import type { Call } from "./event.ts";

export interface OpenCall {
  /** The id by which the engine knows it. */
  id: string;
  call: Call;
  subagent: string | undefined;
  /** When it began to run, if that was later than its start. */
  ranFrom?: number;
  background?: true;
}

/** Pairs the ends of a conversation's tool calls with their starts, also for agents that give calls no id. */
export class OpenCalls {
  #calls: OpenCall[] = [];

  get all(): readonly OpenCall[] {
    return this.#calls;
  }

  /** Nothing for a start that has been reported already. */
  start(call: Call, subagent: string | undefined): OpenCall | undefined {
    if (call.id !== undefined && this.find(call)) return undefined;
    let id = engineId(call);
    while (this.#calls.some((open) => open.id === id)) id += "+";
    const open = { id, call, subagent };
    this.#calls.push(open);
    return open;
  }

  /**
   * The call with this id; without one, the latest with the same input. Failing that, the only call that it
   * can be, since the user or another hook may have changed the input.
   */
  find(wanted: Partial<Call>): OpenCall | undefined {
    if (wanted.id !== undefined) return this.#calls.find(({ call }) => call.id === wanted.id);
    const candidates = this.#calls.filter(
      ({ call, background }) => !background && call.tool === (wanted.tool ?? call.tool),
    );
    const same = candidates.findLast(({ call }) => engineId(call) === engineId(wanted));
    return same ?? (candidates.length === 1 ? candidates[0] : undefined);
  }

  drop(which: (open: OpenCall) => boolean): void {
    this.#calls = this.#calls.filter((open) => !which(open));
  }
}

/** The same for a call's start and its end, so that they pair even across a restart of the daemon. */
export function engineId({ id, tool, paths, command }: Partial<Call>): string {
  const given = id ?? JSON.stringify([tool, paths, command]);
  return id !== undefined && id.length <= 100 ? id : hash("sha256", given).slice(0, 16);
}
