// Finds a Chromium for the page's tests and benchmark, or installs one. It never uses sudo.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const NAMES = ["chromium", "google-chrome", "google-chrome-stable", "chromium-browser"];
const MAC = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome";
const PLAYWRIGHT = join(import.meta.dirname, "../node_modules/playwright-core/cli.js");

const onPath = (name) =>
  (process.env.PATH ?? "")
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find(existsSync);
const run = (program, ...words) =>
  execFileSync(program, words, {
    stdio: ["ignore", process.stderr, "inherit"],
    env: { ...process.env, DEBIAN_FRONTEND: "noninteractive" },
  });

function found() {
  const candidates = [process.env.CHROMIUM, ...NAMES.map(onPath), MAC, chromium.executablePath()];
  return candidates.find((path) => path && existsSync(path));
}

export function chromiumPath() {
  // Ubuntu's package only leads to a snap, which does not run in a container.
  const hasDebianPackage = onPath("apt-get") && !existsSync("/etc/lsb-release");
  if (!found() && process.getuid?.() === 0 && hasDebianPackage) {
    run("apt-get", "update");
    run("apt-get", "install", "--yes", "--no-install-recommends", "chromium");
  }
  if (!found()) run(process.execPath, PLAYWRIGHT, "install", "--no-shell", "chromium");
  return found();
}
