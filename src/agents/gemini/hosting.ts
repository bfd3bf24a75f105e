import type { Hosting } from "../acp/preset.ts";
import { confinement } from "./confinement.ts";

export const hosting: Hosting = {
  command: "gemini",
  args: ["--acp"],
  install: "Run `npm install -g @google/gemini-cli`.",
  login: "Run `gemini` once and sign in.",
  mode: "default",
  reportsCalls: true,
  windowsShell: "powershell",
  confinement,
};
