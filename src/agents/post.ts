import { request } from "node:http";
import { text } from "node:stream/consumers";
import { systemCode } from "../fault.ts";
import { platform } from "../platform/index.ts";

/** A working daemon sends a space several times a second, so this much silence means that it hangs. */
export const SILENCE_SECONDS = 5;
/** What a client exits with after that silence. The number is curl's. */
export const SILENT_EXIT = 28;

/** What a client exits with when it could not connect, so that the daemon never got the payload. Also curl's. */
export const UNREACHED_EXIT = 7;
/** And when the daemon refused the payload, or went away before its answer. */
export const BROKEN_EXIT = 22;

/** The last is how Bun, which runs OpenCode, says it. */
const UNREACHED = /^(ENOENT|ECONNREFUSED)$|^FailedToOpenSocket$/;

/** Names the thread of the `keepundo run` under which the agent was started, if any. */
export const RUN_HEADER = "keepundo-run";

/** Names the launcher's process, for a client that would not notice its end. The daemon then hangs up in its place. */
export const LAUNCHER_HEADER = "keepundo-launcher";

/** Set for an agent that keepundo hosts, to its thread's id. Hooks do nothing under it: the protocol tells all. */
export const HOSTED_MARK = "KEEPUNDO_HOSTED";
/** Its value for a critic, which has no thread. */
export const CRITIC_MARK = "critic";

/** The variable in which the launcher passes on who ran it. In a request, that number follows the `?`. */
export const AGENT_PID = "KEEPUNDO_AGENT_PID";

/** A payload that the daemon answers with its process id, and does not record. */
export const PROBE = '{"keepundo":"probe"}';

export class Silence extends Error {
  override readonly message = `The daemon did not answer within ${SILENCE_SECONDS} seconds.`;
}

/** The daemon got the payload, and could make nothing of it. */
export class PayloadRejected extends Error {}

/** The daemon went away after it had got the payload. */
export class Broken extends Error {
  override readonly message = "The daemon stopped before it answered.";
}

/** What Perl or curl would have exited with, where `postHook` has thrown this. */
export function exitCodeFor(error: unknown): number {
  if (error instanceof Silence) return SILENT_EXIT;
  return error instanceof Broken || error instanceof PayloadRejected ? BROKEN_EXIT : UNREACHED_EXIT;
}

/** Sends a hook's payload to the daemon, and returns what the hook should print. */
export function postHook(
  socket: string,
  agent: string,
  hook: string,
  payload: string,
  signal?: AbortSignal,
): Promise<string> {
  return new Promise((resolve, reject) => {
    const socketPath = platform.socket.addressOf(socket);
    const silence = setTimeout(() => {
      reject(new Silence());
      post.destroy();
    }, SILENCE_SECONDS * 1000);
    const fail = (error: unknown): void => {
      clearTimeout(silence);
      reject(error);
    };
    const path = `/hook/${encodeURIComponent(agent)}/${encodeURIComponent(hook)}?${Number(process.env[AGENT_PID] ?? process.pid)}`;
    const headers = { [RUN_HEADER]: encodeURIComponent(process.env.KEEPUNDO_RUN ?? "") };
    const post = request({ socketPath, path, method: "POST", headers, agent: false, signal }, (response) => {
      text(response).then(
        (body) => {
          clearTimeout(silence);
          if (!body.endsWith("\n")) reject(new Broken());
          else if (response.statusCode === 200) resolve(body.trim());
          else reject(new PayloadRejected(body.trim()));
        },
        () => fail(new Broken()),
      );
      response.on("data", () => silence.refresh());
    });
    post
      .on("error", (error) => fail(UNREACHED.test(systemCode(error) ?? "") ? error : new Broken()))
      .end(payload);
  });
}
