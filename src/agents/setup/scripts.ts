/** The text of the launcher, the one program that agents run for a hook. */
import { dirname } from "node:path";
import { engines } from "../../../package.json" with { type: "json" };
import {
  AGENT_PID,
  BROKEN_EXIT,
  HOSTED_MARK,
  LAUNCHER_HEADER,
  RUN_HEADER,
  SILENCE_SECONDS,
  SILENT_EXIT,
  UNREACHED_EXIT,
} from "../post.ts";
import type { Installation } from "./installation.ts";

const OLDEST_NODE = engines.node.replace(">=", "");

export function shellQuote(word: string): string {
  return `'${word.replaceAll("'", `'\\''`)}'`;
}

/**
 * Perl without modules starts in a third of curl's time. The numbers are Linux's AF_UNIX and SOCK_STREAM. It hangs up
 * when the agent has ended the launcher, which withdraws a call that waits.
 */
const PERL_CLIENT = String.raw`
    $SIG{ALRM} = sub { exit ${SILENT_EXIT} };
    undef $/; $body = <STDIN>; $parent = getppid;
    alarm ${SILENCE_SECONDS};
    socket S, 1, 1, 0 and connect S, pack "S a108", 1, $ARGV[0] or exit ${UNREACHED_EXIT};
    syswrite S, "POST $ARGV[1] HTTP/1.0\r\n${RUN_HEADER}: $ARGV[2]\r\nContent-Length: " . length($body) . "\r\n\r\n$body";
    alarm ${SILENCE_SECONDS} while sysread S, $got, 65536, length $got and getppid == $parent;
    $got =~ /^\S+ 200 .*?\r\n\r\n *(.*)\n\z/s or exit ${BROKEN_EXIT};
    print $1`;

/** A command that posts its input to the daemon, prints the answer, and fails if there is none. */
function client({ perl, curl }: Installation): string {
  if (perl)
    return `LC_ALL=C PERL5OPT= ${shellQuote(perl)} -C0 -e '${PERL_CLIENT}' "$socket" "/hook/$1/$2?$PPID" "$KEEPUNDO_RUN"`;
  if (!curl) return "false";
  const patience = `--speed-limit 1 --speed-time ${SILENCE_SECONDS}`;
  const request = `--unix-socket "$socket" -H Expect: -H "${RUN_HEADER}: $KEEPUNDO_RUN" -H "${LAUNCHER_HEADER}: $$" --data-binary @- "http://keepundo/hook/$1/$2?$PPID"`;
  return `${shellQuote(curl)} -q -sf --noproxy '*' ${patience} ${request}`;
}

export function shellLauncher(installation: Installation): string {
  const { node, entry, socket, env } = installation;
  const variables = Object.entries(env).map(([name, value]) => `${name}=${shellQuote(value)}`);
  return `# Passes an agent's hook to keepundo, and always exits 0. Written by \`keepundo setup\`.
# Arguments: AGENT HOOK [the exit code of an attempt that has already failed]
exec 2>/dev/null
node=${shellQuote(node)}
entry=${shellQuote(entry)}
socket=${shellQuote(socket)}
payload=$(command -p cat || cat)
[ -z "$${HOSTED_MARK}" ] || exit 0
[ -f "$entry" ] || command -v keepundo >/dev/null || exit 0

failed=$3
if [ -z "$failed" ] && [ -O "$socket" ]; then
  printf %s "$payload" | ${client(installation)} && exit 0
  failed=$?
fi

# Only now Node: to start the daemon, or to record the gap.
export NODE_OPTIONS= ${AGENT_PID}=$PPID ${variables.join(" ")}
[ -x "$node" ] || node=node
if [ -f "$entry" ]; then
  printf %s "$payload" | "$node" "$entry" hook "$1" "$2" "$failed"
else
  printf %s "$payload" | PATH=${shellQuote(dirname(node))}:$PATH keepundo hook "$1" "$2" "$failed"
fi
exit 0
`;
}

/** For Windows, which has no shell to count on. The Node that the agent's shell has started does all the work, unless it is too old. */
export function nodeLauncher({ node, entry, env }: Installation): string {
  return `// Passes an agent's hook to keepundo, and always exits 0. Written by \`keepundo setup\`.
const { existsSync } = require("fs");
const node = ${JSON.stringify(node)};
const entry = ${JSON.stringify(entry)};
if (existsSync(entry) && !process.env.${HOSTED_MARK}) {
  Object.assign(process.env, ${JSON.stringify(env)}, { NODE_OPTIONS: "", ${AGENT_PID}: process.ppid });
  process.argv.splice(1, 1, entry, "hook");
  process.on("exit", () => (process.exitCode = 0));
  if (process.versions.node.localeCompare("${OLDEST_NODE}", "en", { numeric: true }) >= 0) {
    require(entry);
  } else {
    const options = { stdio: ["inherit", "inherit", "ignore"], windowsHide: true };
    require("child_process").spawnSync(node, process.argv.slice(1), options);
  }
}
`;
}

export function shellServerLauncher({ node, entry, env }: Installation): string {
  const variables = Object.entries(env).map(([name, value]) => `${name}=${shellQuote(value)}`);
  return `# Starts keepundo's MCP server for the agent that its argument names. Written by \`keepundo setup\`.
node=${shellQuote(node)}
entry=${shellQuote(entry)}
export NODE_OPTIONS= ${variables.join(" ")}
[ -x "$node" ] || node=node
[ -f "$entry" ] || exec keepundo mcp --agent "$1"
exec "$node" "$entry" mcp --agent "$1"
`;
}

export function nodeServerLauncher({ entry, env }: Installation): string {
  return `// Starts keepundo's MCP server for the agent that its argument names. Written by \`keepundo setup\`.
Object.assign(process.env, ${JSON.stringify(env)});
process.argv.splice(2, 0, "mcp", "--agent");
require(${JSON.stringify(entry)});
`;
}
