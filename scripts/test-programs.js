// Finds the programs that the tests and benchmarks drive, or installs them. It never uses sudo.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { chromium } from "playwright-core";

const NAMES = ["chromium", "google-chrome", "google-chrome-stable", "chromium-browser"];
const MAC = "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome";
const PLAYWRIGHT = join(import.meta.dirname, "../node_modules/playwright-core/cli.js");
const POWERSHELL = join(import.meta.dirname, "../node_modules/.cache/powershell");

export const onPath = (name) =>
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

/** Does nothing unless this is root on a system with apt. Installs that run side by side take turns, as apt would refuse the second. */
export function installPackages(packages) {
  if (packages.length === 0 || process.getuid?.() !== 0 || !onPath("apt-get")) return;
  const apt = (...words) => run("flock", join(tmpdir(), "keepundo-apt.lock"), "apt-get", ...words);
  apt("update");
  apt("install", "--yes", "--no-install-recommends", ...packages);
}

export function installTools() {
  const packages = {
    tmux: "tmux",
    curl: "curl",
    perl: "perl",
    zsh: "zsh",
    lsof: "lsof",
    unzip: "unzip",
    ps: "procps",
    "ssh-keygen": "openssh-client",
    cc: ["gcc", "libc6-dev"],
  };
  installPackages(Object.entries(packages).flatMap(([program, name]) => (onPath(program) ? [] : name)));
}

export function chromiumPath() {
  // Ubuntu's package only leads to a snap, which does not run in a container.
  if (!found() && !existsSync("/etc/lsb-release")) installPackages(["chromium"]);
  if (!found()) run(process.execPath, PLAYWRIGHT, "install", "--no-shell", "chromium");
  return found();
}

/** Makes `folder` an environment that holds one package of conda-forge. `what` names it for a person. */
export function installFromCondaForge(what, name, folder) {
  const conda = ["micromamba", "mamba", "conda"].map(onPath).find(Boolean);
  if (!conda) throw new Error(`${what} comes from conda-forge for these tests: install micromamba.`);
  const from = ["--override-channels", "--channel", "conda-forge"];
  run(conda, "create", "--yes", "--quiet", "--prefix", folder, ...from, name);
}

/** PowerShell 7. */
export function powerShellPath() {
  const installed = join(POWERSHELL, "bin/pwsh");
  const present = [onPath("pwsh"), onPath("pwsh.exe"), installed].find((path) => path && existsSync(path));
  if (!present) installFromCondaForge("PowerShell", "powershell=7", POWERSHELL);
  return present ?? installed;
}
