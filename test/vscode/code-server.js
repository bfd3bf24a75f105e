// Real VS Code, served on loopback, with the packed extension installed.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";

const ROOT = join(import.meta.dirname, "../..");
export const CODE_SERVER = join(ROOT, "node_modules/.cache/code-server");
export const ENTRY = join(CODE_SERVER, "share/code-server/out/node/entry.js");
const NODE = join(CODE_SERVER, "bin/node");

const SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.tips.enabled": false,
  "workbench.reduceMotion": "on",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "git.enabled": false,
  "files.autoSave": "off",
  "files.hotExit": "off",
  "editor.minimap.enabled": false,
  "editor.quickSuggestions": { other: "off" },
  "comments.openView": "never",
  "security.workspace.trust.enabled": false,
  "security.workspace.trust.startupPrompt": "never",
};

/** `env` is all that it gets of an environment. Its own files go into `folder`. */
export async function startCodeServer(folder, env) {
  const { version } = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8"));
  const own = ["--user-data-dir", join(folder, "user"), "--extensions-dir", join(folder, "extensions")];
  const options = { env: { ...env, EXTENSIONS_GALLERY: "{}", DO_NOT_TRACK: "1" } };
  const configure = (settings) =>
    writeFileSync(join(folder, "user/User/settings.json"), JSON.stringify({ ...SETTINGS, ...settings }));
  mkdirSync(join(folder, "user/User"), { recursive: true });
  configure({});
  execFileSync(
    NODE,
    [ENTRY, ...own, "--install-extension", join(ROOT, `vscode/dist/keepundo-${version}.vsix`)],
    options,
  );

  const quiet = ["--disable-telemetry", "--disable-update-check"];
  const server = spawn(NODE, [ENTRY, ...own, ...quiet, "--auth", "none", "--bind-addr", "127.0.0.1:0"], {
    ...options,
    stdio: ["ignore", "pipe", "pipe"],
  });
  // Offline, it complains of much that does no harm.
  const complaints = text(server.stderr);
  const ended = once(server, "exit");
  const stop = () => (server.kill(), ended);
  for await (const line of createInterface(server.stdout)) {
    const url = /listening on (http:\S+)/.exec(line)?.[1];
    if (!url) continue;
    server.stdout.resume();
    return { url, configure, stop };
  }
  throw new Error(`code-server ended before it listened.\n${await complaints}`);
}
