// The settings schema is left out on purpose: importing this file must not load zod.
export { type Classification, classify } from "./classify.ts";
export type { Context } from "./context.ts";
export {
  type Decision,
  decideCommand,
  decideOther,
  decideRead,
  decideSearch,
  decideWrite,
  inOne,
  type Policy,
  whySensitive,
} from "./decide.ts";
export { DEFAULTS } from "./defaults.ts";
export type { Approvals } from "./settings.ts";
export { type Shell, SHELLS } from "./shell/shells.ts";
export type { CommandClass } from "./verdict.ts";
