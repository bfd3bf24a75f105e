export type { Progress } from "../disk/scan.ts";
export { Fault, type FaultCode } from "../fault.ts";
export type { Config } from "./settings/config.ts";
export type { Answers, Method } from "./methods.ts";
export type { ActionRequest, Requests } from "./requests.ts";
export type { Settings } from "./settings/settings.ts";
export type * from "./views.ts";
export { type CallOptions, openWorkspace, type Workspace } from "./workspace.ts";
