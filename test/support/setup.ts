import { chromiumPath, installTools, powerShellPath } from "../../scripts/test-programs.js";

/** Once for the whole run, so that no two test files install a program at the same time. */
export function setup() {
  installTools();
  process.env.CHROMIUM = chromiumPath();
  process.env.PWSH = powerShellPath();
}
