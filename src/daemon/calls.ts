import type { z } from "zod";
import { Fault } from "../fault.ts";

/** One area of the daemon's API: for each call, what it takes and what answers it. */
export type Calls<
  Caller,
  Name extends string,
  Requests extends Record<Name, unknown>,
  Answers extends Record<Name, unknown>,
> = {
  [C in Name]: [
    z.ZodType<Requests[C]>,
    (caller: Caller, request: Requests[C]) => Answers[C] | Promise<Answers[C]>,
  ];
};

export function callsOver<Caller>(
  area: string,
  calls: Record<string, [z.ZodType, (caller: Caller, request: never) => unknown]>,
): (caller: Caller, call: string, request: unknown) => Promise<unknown> {
  return async (caller, call, request) => {
    const [schema, run] = (Object.hasOwn(calls, call) && calls[call]) || [];
    if (!schema || !run)
      throw new Fault("usage", `There is no call /${area}/${call}.`, "docs/library.md lists them.");
    const { data, error } = schema.safeParse(request ?? {});
    // `Calls` ties each schema to its function.
    if (!error) return run(caller, data as never);
    const problems = error.issues.map(({ path, message }) => `${path.join(".")}: ${message}`).join("; ");
    throw new Fault("usage", `Nothing was done. ${problems}.`, "Correct it and try again.");
  };
}
