import { z } from "zod";
import type { DiagnosticsAnswers, DiagnosticsCall } from "../../api/diagnostics.ts";
import { Fault } from "../../fault.ts";
import type { Diagnoser } from "./diagnoser.ts";

const HINT = "docs/diagnostics.md lists the calls.";

const get = z.object({
  thread: z.string().min(1).max(200).optional(),
  wait: z.number().min(0).max(600).optional(),
  capture: z.boolean().optional(),
});
const tools = z.object({ restart: z.boolean().optional() });
const trust = z.object({ trusted: z.boolean() });

export async function diagnosticsCall(
  diagnoser: Diagnoser,
  root: string,
  call: string,
  request: unknown,
): Promise<DiagnosticsAnswers[DiagnosticsCall]> {
  const parsed = <T>(schema: z.ZodType<T>): T => {
    const { data, error } = schema.safeParse(request ?? {});
    if (error) throw new Fault("usage", `Bad request: ${z.prettifyError(error)}.`, HINT);
    return data;
  };
  if (call === "trust") return diagnoser.trust(root, parsed(trust).trusted);
  if (call === "tools") return parsed(tools).restart ? diagnoser.restart(root) : diagnoser.tools(root);
  if (call !== "get") throw new Fault("usage", `There is no call /diagnostics/${call}.`, HINT);
  return diagnoser.get(root, parsed(get));
}
