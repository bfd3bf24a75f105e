// Which files always ask before they are written.
import picomatch from "picomatch";
import { below, LONGEST_PATH, type Paths } from "./paths.ts";
import { holdsSecrets } from "./places.ts";
import { quote } from "./words.ts";

const AGENT =
  "{.claude,.codex,.gemini,.copilot,.cursor,.windsurf,.opencode,.config/opencode,.pi,.pi/agent,.qwen,.cline}";

/** Files that can make a program run something, or lift an agent's limits. Instruction files cannot. */
const SENSITIVE: Record<string, string[]> = {
  "an editor setting": ["**/{.vscode,.idea,.zed}/**", "**/*.code-workspace", "**/{Code,Cursor}/User/*.json"],
  "an agent setting": [
    `**/${AGENT}`,
    `**/${AGENT}/*.{json,jsonc,toml,yaml,yml}`,
    `**/${AGENT}/{hooks,plugin,plugins,extensions,policies}/**`,
    "**/{.cline/data/settings,.clinerules/hooks,Documents/Cline/Hooks,Documents/Cline/Plugins}/**",
    "**/.codex/rules/**",
    "**/.github/{hooks,copilot}/**",
    "**/{.mcp.json,.claude.json,opencode.json,opencode.jsonc,.aider.conf.yml}",
  ],
  "a git hook": ["**/.git/**/hooks/**", "**/{.husky,.githooks}/**"],
  "git's config": ["**/.git", "**/.git/**/{config,config.worktree}", "**/.gitconfig", "**/.config/git/**"],
};

/**
 * Why a write to `path` must ask, as the end of a sentence, or `undefined` if it need not.
 * The last rule that matches wins, and the built-in ones come first.
 */
export function whyFileAsks(
  path: string,
  paths: Paths,
  rules: Record<string, boolean>,
  builtIn: boolean,
): string | undefined {
  if (path.length > LONGEST_PATH) return "has too long a name to check";
  const matches = (glob: string) => matcher(glob)(spelledLike(glob, path, paths));
  // On Windows a backslash may be meant to part names, as well as to escape.
  const matchesRule = (glob: string) =>
    matches(glob) || (paths.onWindows && matches(glob.replaceAll("\\", "/")));
  const [glob, passes] = Object.entries(rules).findLast(([glob]) => matchesRule(glob)) ?? [];
  if (glob !== undefined) return passes ? undefined : `matches the rule ${quote(glob)}`;
  if (!builtIn) return undefined;
  if (holdsSecrets(path, paths)) return "is a secret file";
  const kind = Object.entries(SENSITIVE).find(([, globs]) => globs.some(matches))?.[0];
  return kind && `is ${kind}`;
}

/** A glob starts at the workspace, unless it starts at home or at the root. */
function spelledLike(glob: string, path: string, paths: Paths): string {
  if (/^(\/|[a-z]:\/)/i.test(glob)) return path;
  const fromHome = below(paths.home, path);
  if (glob.startsWith("~/") && fromHome !== undefined) return `~/${fromHome}`;
  return below(paths.workspace, path) ?? path;
}

const matchers = new Map<string, (path: string) => boolean>();

function matcher(glob: string): (path: string) => boolean {
  // Case is ignored because macOS and Windows ignore it; the `s` flag lets a name hold a line break.
  const matches = matchers.get(glob) ?? picomatch(glob, { dot: true, flags: "is", windows: false });
  matchers.set(glob, matches);
  return matches;
}
