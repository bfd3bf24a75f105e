import type { Hosting } from "../acp/preset.ts";

export const hosting: Hosting = {
  command: "cline",
  args: ["--acp"],
  install: "Run `npm install -g cline`.",
  login: "Run `cline auth`.",
  // Its hub is one process for all of the user's conversations. Started from here, it would run none of them with hooks.
  env: async () => ({ CLINE_SESSION_BACKEND_MODE: "local" }),
  reportsCalls: true,
};
