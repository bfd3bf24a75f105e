import type { z } from "zod";
import { Fault } from "../../fault.ts";
import type { Core } from "./core.ts";
import type { Unlocked } from "./unlocked.ts";

/**
 * Who may make a call. `programs` are the library's users and the socket's clients. `page` adds the review page to those.
 * `only-page` is refused on the socket. `features` is for a feature's own part in the daemon, and is no part of the API.
 */
export type OpenTo = "page" | "only-page" | "programs" | "features";

/** One use case. The library's method, the socket's route, the page's gate and all their types follow from it. */
export interface Call<Request = unknown, Result = unknown, Context = Core, Open extends OpenTo = OpenTo> {
  request: z.ZodType<Request>;
  openTo: Open;
  /** Whether it may be sent again when nobody knows if it was carried out. */
  isRepeatable?(request: Request): boolean;
  /** Whether it has a say in which programs the daemon runs. If so, a client in a sandbox is refused. */
  choosesPrograms?(request: Request): boolean;
  /** An agent waits for it at each tool call, so it leaves the erasing of secrets to others. */
  atToolCall?: true;
  /** It can be dropped halfway and begun again, and so lets an agent's hook go first. */
  givesWay?: true;
  /** The daemon passes it from a worktree to the main workspace. */
  inMain?: true;
  /** Its `name` or `to` is that of a thread or a checkpoint, and so may be stored under a stand-in. */
  givesName?: true;
  /** Only a person makes it, so the daemon may run agents and language servers, or just those, with its environment. */
  lendsEnvTo?: "agents" | "servers";
  run(context: Context, request: Request): Result;
}

export type RequestOf<C> = C extends { request: z.ZodType<infer Request> } ? Request : never;
export type AnswerOf<C> = C extends { run(...given: never[]): infer Result } ? AnswerFrom<Result> : never;
export type AnswerFrom<Result> =
  Awaited<Result> extends infer Reply ? (Reply extends Unlocked<infer Answer> ? Answer : Reply) : never;

export type RequestsOf<Calls> = { [Name in keyof Calls]: RequestOf<Calls[Name]> };
export type AnswersOf<Calls> = { [Name in keyof Calls]: AnswerOf<Calls[Name]> };
export type NamesOpenTo<Calls, Open extends OpenTo> = {
  [Name in keyof Calls]: Calls[Name] extends { openTo: Open } ? Name : never;
}[keyof Calls];

export function declareCall<Request, Result, Open extends OpenTo, Context = Core>(
  call: Call<Request, Result, Context, Open>,
): Call<Request, Result, Context, Open> {
  return call;
}

/** For `isRepeatable`: it does nothing more the second time. */
export function always(): boolean {
  return true;
}

/** Whether it is of a kind that an agent's hook may be waiting for. */
export function goesFirst({ openTo, givesWay }: Pick<Call, "openTo" | "givesWay">): boolean {
  return !givesWay && (openTo === "programs" || openTo === "features");
}

export function parsedRequest<T>(schema: z.ZodType<T>, input: unknown): T {
  const request = schema.safeParse(input ?? {});
  if (request.success) return request.data;
  const problems = request.error.issues
    .map(({ path, message }) => `${path.join(".") || "the request"}: ${message}`)
    .join("; ");
  throw new Fault("usage", `Bad input: ${problems}.`, "Correct it and try again.");
}
