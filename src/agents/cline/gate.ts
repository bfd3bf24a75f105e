/**
 * Cline gives a plugin three seconds, which is too little to hold a call for approval. It waits two minutes for a
 * script, and runs that first. So a script of ours puts each call to the daemon.
 */
import { join } from "node:path";
import { platform } from "../../platform/index.ts";
import type { Adapter, Launcher } from "../adapter.ts";
import { WRITTEN_BY_SETUP } from "../plugin-loader.ts";

export const GATE_HOOK = "PreToolUse";

/** With the time that starting the daemon and recording may take, this stays under the two minutes after which Cline runs the call. */
export const GATE_PATIENCE_SECONDS = 80;

/** Both add the folder in which the call runs. Cline's payload names only the root of its repository. */
function shellScript(launcher: Launcher): string {
  return String.raw`#!/bin/sh
# ${WRITTEN_BY_SETUP}
${launcher.command(GATE_HOOK)} <<END
{"cwd":"$(pwd | sed 's/["\\]/\\&/g')","event":$(cat)}
END
`;
}

function nodeScript({ argv }: Launcher): string {
  return `// ${WRITTEN_BY_SETUP}
const input = \`{"cwd":\${JSON.stringify(process.cwd())},"event":\${require("fs").readFileSync(0)}}\`;
const args = ${JSON.stringify([...argv.slice(1), "cline", GATE_HOOK])};
require("child_process").spawnSync(process.execPath, args, { input, stdio: ["pipe", "inherit", "ignore"], windowsHide: true });
`;
}

/** The name must be the hook's. Cline runs one script for each ending, and these are the least likely to be taken. */
export const gate: Adapter["companion"] = platform.programs.hasPosixShell
  ? { file: join("hooks", `${GATE_HOOK}.zsh`), text: shellScript }
  : { file: join("hooks", `${GATE_HOOK}.cjs`), text: nodeScript };
