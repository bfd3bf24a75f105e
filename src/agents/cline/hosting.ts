import type { Hosting } from "../acp/preset.ts";
import type { ToolUpdate } from "../acp/updates.ts";
import { type FileEdit, pathsIn } from "../intent.ts";
import { toolRequestOf } from "../tool-use.ts";
import { confinement } from "./confinement.ts";
import { WITHOUT_HUB } from "./hub.ts";
import { tools, usualInput } from "./inputs.ts";
import { endingOf, textOf } from "./results.ts";

export const hosting: Hosting = {
  command: "cline",
  args: ["--acp"],
  install: "Run `npm install -g cline`.",
  login: "Run `cline auth cline`. For another provider, set CLINE_PROVIDER, CLINE_MODEL and CLINE_API_KEY.",
  env: async () => WITHOUT_HUB,
  complete: (call) => ({
    ...call,
    ...(call.title ? aboutInput(call.title, call.rawInput) : aboutOutput(call)),
  }),
  windowsShell: tools.windowsShell,
  reportsCalls: true,
  confinement,
};

/** Cline gives only a call's raw input, and a title that starts with the tool's name. */
function aboutInput(title: string, input: unknown): Partial<ToolUpdate> {
  const [name = ""] = title.split(": ");
  // It asks even before it searches the project.
  if (name === "search_codebase") return { name, kind: "read", locations: [{ path: "." }] };
  const intent = toolRequestOf(tools, name, usualInput(name, input))?.intent;
  const at = (paths: string[]): ToolUpdate["locations"] => paths.map((path) => ({ path }));
  switch (intent?.kind) {
    case "command":
      return { name, rawInput: { command: intent.command } };
    case "read":
      return { name, locations: at(intent.paths) };
    case "write":
      return {
        name,
        kind: "edit",
        locations: at(pathsIn(intent.edits)),
        content: intent.edits.flatMap(diffOf),
      };
    default:
      return { name };
  }
}

function diffOf(edit: FileEdit): NonNullable<ToolUpdate["content"]> {
  const diff = { type: "diff", path: edit.path };
  if (edit.kind === "content") return [{ ...diff, newText: edit.content }];
  if (edit.kind === "replace") return [{ ...diff, oldText: edit.old, newText: edit.new }];
  return edit.kind === "delete" ? [{ ...diff, _meta: { kind: "delete" } }] : [];
}

/** It reports a call as completed even if the work has failed. */
function aboutOutput({ status, rawOutput: output }: ToolUpdate): Partial<ToolUpdate> {
  if (status !== "completed") return {};
  const { outcome, exitCode } = endingOf({ output });
  return {
    status: outcome === "done" ? status : "failed",
    content: [{ type: "content", content: { type: "text", text: textOf(output) } }],
    _meta: { terminal_exit: { exit_code: exitCode } },
  };
}
