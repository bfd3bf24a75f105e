// Builds the package for `npm pack` and for an install from git.
import { lstatSync, mkdirSync, readlinkSync, unlinkSync } from "node:fs";
import { join } from "node:path";

await import("./build.js");

// For `npm install -g GIT_URL`, npm runs a second install in its temporary clone and lets that inherit --global.
// It leaves a link to the clone where the package is about to be unpacked, so the package would vanish with the clone.
const { npm_config_global_prefix: prefix = "", _PACOTE_NO_PREPARE_: inSecondInstall } = process.env;
const target = join(prefix, process.platform === "win32" ? "" : "lib", "node_modules", "keepundo");
const isLink = prefix && lstatSync(target, { throwIfNoEntry: false })?.isSymbolicLink();
if (!inSecondInstall && isLink && /_cacache.tmp.git-clone/.test(readlinkSync(target))) {
  unlinkSync(target);
  mkdirSync(target);
}
