// Law: no other file asks which platform it is on. `npm run lint` holds that.
import { machine, release, type } from "node:os";
import { linux } from "./linux.ts";
import { macos } from "./macos.ts";
import type { Platform } from "./platform.ts";
import { windows } from "./windows.ts";

/** Any other Unix is taken for a Linux whose `/proc` says nothing. */
export const platform: Platform =
  process.platform === "win32" ? windows : process.platform === "darwin" ? macos : linux;

/** For a report that a person reads. */
export function systemName(): string {
  return `${type()} ${release()} ${machine()}`;
}
