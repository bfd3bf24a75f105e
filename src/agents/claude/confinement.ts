import type { Confinement } from "../acp/preset.ts";

const tools = ["Read", "Grep", "Glob"];

const options = {
  tools,
  // The user's settings may hold their login. A rule that asks outranks their rules that allow.
  settingSources: ["user"],
  settings: { permissions: { ask: tools }, disableAllHooks: true },
  strictMcpConfig: true,
  persistSession: false,
};

export const confinement: Confinement = {
  reads: true,
  prepare: () =>
    Promise.resolve({
      sessionMeta: { claudeCode: { options } },
      // Or else an `@path` in the change would bring that file into the prompt, with no tool and no question.
      env: { CLAUDE_CODE_DISABLE_ATTACHMENTS: "1" },
    }),
};
