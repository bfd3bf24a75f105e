import { chromiumPath } from "../../scripts/chromium.js";

/** Once for the whole run, so that no two test files install a browser at the same time. */
export function setup() {
  process.env.CHROMIUM = chromiumPath();
}
