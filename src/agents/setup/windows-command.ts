/** A hook's command line on Windows, where an agent gives it to Git Bash, PowerShell or cmd, whichever it finds. */
import { win32 } from "node:path";

/** Runs the launcher that follows it, if that is there. It holds no character that cmd acts on. */
const IF_THERE = "-e 'if(fs.existsSync(f=process.argv[1]))require(f)'";

/** Means the same to all three, and fails if the launcher or Node is gone. */
export function plainCommand(launcher: string, words: string): string {
  return `node "${launcher.replaceAll("\\", "/")}" ${words}`;
}

/**
 * Succeeds if the launcher or Node is gone, and still fails if Node is ended while a call waits. Bash and PowerShell
 * run what is before the `#`. To cmd all that is one `cd` that fails, and it runs what is after.
 */
export function guardedCommand(launcher: string, words: string): string {
  const forBashAndPowerShell = [
    "cd .",
    // Bash calls this for a missing program. PowerShell goes on to the exit, with no code set.
    "function command_not_found_handle { exit 0; }",
    `node ${IF_THERE} ${literal(launcher.replaceAll("\\", "/"))} ${words}`,
    "exit $LASTEXITCODE",
  ];
  // Codex spoils double quotes on their way to cmd, and `cd` needs none. It also leaves the project, where cmd would look for Node first.
  const { dir, base } = win32.parse(launcher);
  // 9009 is how cmd says that a program is missing.
  const run = `node ${base} ${words} & if errorlevel 9009 (exit 0) else if errorlevel 1 exit 1`;
  const forCmd = `2>nul & cd /d ${dir.replace(/[&^]/g, "^$&")} && (if exist ${base} (${run})) & exit 0`;
  return `${forBashAndPowerShell.join("; ")} # ${forCmd}`;
}

/** Bash and PowerShell escape a quote differently, but both join the quoted parts of a word that starts bare. */
function literal(path: string): string {
  const needsDoubleQuotes = /['\u2018-\u201b&]/g;
  const quoted = (text: string): string => `'${text.replace(needsDoubleQuotes, `'"$&"'`)}'`;
  return path.match(needsDoubleQuotes) ? path.charAt(0) + quoted(path.slice(1)) : quoted(path);
}
