import { z } from "zod";
import type { Hosting } from "../acp/preset.ts";
import type { ToolUpdate } from "../acp/updates.ts";
import { confinement } from "./confinement.ts";

const Named = z.object({ toolName: z.string() });

/** When it asks about an MCP tool, the title is only the call's input. The user must see the tool, and a grant goes by it. */
function complete(call: ToolUpdate): ToolUpdate {
  const name = Named.safeParse(call._meta).data?.toolName;
  return { ...call, name, title: name?.startsWith("mcp__") ? name : call.title };
}

export const hosting: Hosting = {
  command: "qwen",
  args: ["--acp"],
  install: "Run `npm install -g @qwen-code/qwen-code`. It needs Node 22.",
  login: "Run `qwen` once and sign in.",
  mode: "default",
  windowsShell: "cmd",
  complete,
  reportsCalls: true,
  confinement,
};
