/** The launcher's slow path, for when its own attempt has failed or it has no client to make one with. */
import { isAbsolute } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { type Adapter, parsedPayload, reportOf } from "../../../agents/adapter.ts";
import type { Report } from "../../../agents/event.ts";
import {
  Broken,
  postHook,
  PROBE,
  PayloadRejected,
  Silence,
  SILENT_EXIT,
  UNREACHED_EXIT,
} from "../../../agents/post.ts";
import { senderOf } from "../../../agents/sender.ts";
import { Fault, faultData, ifReadable } from "../../../fault.ts";
import type { Places } from "../../../places.ts";
import { decideAlone } from "../../approvals/standing-judge.ts";
import { gapOf, leaveGap } from "./gaps.ts";

export interface HookPayload {
  agent: string;
  hook: string;
  payload: string;
  /** The exit code of the launcher's own attempt. */
  failed: string | undefined;
}

const Folder = z.object({ cwd: z.string().refine(isAbsolute) });

const START_SECONDS = 8;
/** The launcher has neither Perl nor curl, so it has made no attempt. */
const NO_CLIENT_EXIT = 1;

/**
 * Starts the daemon if it is down. If the payload still cannot be recorded, applies the policy here and leaves a gap.
 * Gives what to print.
 */
export async function deliver(
  places: Places,
  given: HookPayload,
  startDaemon: () => Promise<unknown>,
): Promise<string> {
  const { adapter, hook } = senderOf(given.agent, given.hook, given.payload);
  if (hook === undefined) return JSON.stringify(adapter.answer(given.hook, {})) ?? "";
  const delivery = { ...given, hook };
  const post = (): Promise<string> => postHook(places.socket, adapter.name, hook, delivery.payload);
  // A call that may have been waiting is denied, and not put to the next daemon as if it were new.
  const mayHaveWaited = (): boolean => {
    const report = salvage(adapter, delivery);
    return report?.events !== undefined && decideAlone(places, adapter, report).held === true;
  };
  const failed = Number(delivery.failed || UNREACHED_EXIT);
  try {
    if (failed === SILENT_EXIT) throw new Silence();
    if (![UNREACHED_EXIT, NO_CLIENT_EXIT].includes(failed) && mayHaveWaited()) throw new Broken();
    return await post().catch(async (error: unknown) => {
      if (error instanceof Silence || error instanceof PayloadRejected) throw error;
      if (error instanceof Broken && mayHaveWaited()) throw error;
      await Promise.race([startDaemon(), startFailure()]);
      return post();
    });
  } catch (error) {
    return missed(places, adapter, delivery, faultData(error).message);
  }
}

async function startFailure(): Promise<never> {
  await sleep(START_SECONDS * 1000, undefined, { ref: false });
  throw new Fault(
    "no-daemon",
    `The daemon did not start within ${START_SECONDS} seconds.`,
    "Run `keepundo doctor`.",
  );
}

function missed(places: Places, adapter: Adapter, delivery: HookPayload, cause: string): string {
  const report = salvage(adapter, delivery);
  const { reply: permission, decision } = decideAlone(places, adapter, report, cause);
  // Neither a passive tool's hook nor doctor's probe has anything to record.
  if ((report?.events?.length === 0 && !decision) || delivery.payload === PROBE) return "";
  const { gap, reply } = gapOf(
    adapter,
    { cwd: process.cwd(), ...report, events: report?.events ?? [] },
    cause,
  );
  try {
    if (gap) leaveGap(places, { ...gap, decision });
  } catch {
    // With no daemon and no room on the disk, the line at the turn's end is the only word that can be given.
  }
  return JSON.stringify(adapter.answer(delivery.hook, { ...reply, ...permission })) ?? "";
}

/** As much of a payload as can be read. It has `events` only if all of it can. */
function salvage(adapter: Adapter, { hook, payload }: HookPayload): Partial<Report> | undefined {
  try {
    return reportOf(adapter, hook, payload) ?? { events: [] };
  } catch {
    const part = <T>(read: (value: unknown) => T): T | undefined =>
      ifReadable(() => read(parsedPayload(payload)));
    return {
      ...(part((value) => adapter.origin(value)) ?? part((value) => Folder.parse(value))),
      // Where nothing can be read, the hook's name still says whether a call waits for the answer.
      ...(part((value) => ({ toolRequest: adapter.toolRequest(hook, value) })) ?? {
        toolRequest: adapter.toolRequest(hook, {}),
      }),
    };
  }
}
