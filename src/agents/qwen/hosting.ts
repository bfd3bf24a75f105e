import type { Hosting } from "../acp/preset.ts";
import { confinement } from "./confinement.ts";

export const hosting: Hosting = {
  command: "qwen",
  args: ["--acp"],
  install: "Run `npm install -g @qwen-code/qwen-code`. It needs Node 22.",
  login: "Run `qwen` once and sign in.",
  mode: "default",
  reportsCalls: true,
  confinement,
};
