export type { Progress } from "../disk/scan.ts";
export { Fault, type FaultCode } from "../fault.ts";
export type { Config } from "../engine/settings/config.ts";
export type { ActionRequest } from "../engine/views/action-requests.ts";
export type { Answers, Method, Requests } from "./calls.ts";
export type { Settings } from "../engine/settings/settings.ts";
export type * from "./views.ts";
export { openWorkspace } from "./open.ts";
export type { CallOptions, Workspace } from "./workspace.ts";
