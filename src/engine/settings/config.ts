import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import { writeConfig } from "../../disk/config-file.ts";
import { pathIn, resolved } from "../../disk/paths.ts";
import { Fault, faultData, type FaultData } from "../../fault.ts";
import { mainOrSelf } from "../../git/worktrees.ts";
import type { Places } from "../../places.ts";
import { parseConfig, readConfigText, salvage, withValue } from "./jsonc.ts";
import { type Layer, type Override, overridesOf } from "./overrides.ts";
import { linesFor } from "./patterns.ts";
import {
  type ProjectConfig,
  projectConfig,
  type Settings,
  settingsOf,
  type UserConfig,
  userConfig,
} from "./settings.ts";

export const PROJECT_CONFIG = ".keepundo.json";

export interface Config {
  settings: Settings;
  files: { user: string; project: string };
  /** The project's own approval settings, which count only where they stop more. */
  projectApprovals?: ProjectConfig["approvals"];
  /** What differs here from the user's settings for every workspace, and where that is set. */
  overrides: Override[];
  /** What is wrong with the project's file. */
  problem?: FaultData;
}

export function configFiles(places: Places, root: string): Config["files"] {
  const own = join(root, PROJECT_CONFIG);
  // A file that git does not track is in no new worktree, and its rules must hold there too.
  return { user: places.config, project: existsSync(own) ? own : join(mainOrSelf(root), PROJECT_CONFIG) };
}

export function loadConfig(places: Places, root: string): Config {
  const files = configFiles(places, root);
  const user = parseConfig(files.user, readConfigText(files.user), userConfig);
  const { project, problem } = projectIn(files.project);
  const settings = settingsIn(root, user, project);
  const general = settingsOf({ ...user, workspaces: {} }, root, {});
  const overrides = overridesOf(general, settings, layersFor(root, user), project);
  return { settings, overrides, projectApprovals: project.approvals, files, problem };
}

export function settingsIn(root: string, user: UserConfig, project: ProjectConfig): Settings {
  const settings = settingsOf(
    {
      ...user,
      trustedWorkspaces: user.trustedWorkspaces?.map(folderNamed),
      workspaces: { [root]: layersFor(root, user).reduce((all, layer) => merged(all, layer.settings), {}) },
    },
    root,
    project,
  );
  const asLines = (patterns: string[]): string[] =>
    patterns.flatMap((each) => linesFor(each, [root, mainOrSelf(root)]));
  for (const key of ["include", "exclude", "secrets"] as const)
    settings.capture[key] = asLines(settings.capture[key]);
  settings.tryouts.leaveOut = asLines(settings.tryouts.leaveOut);
  return settings;
}

/** The nearest folder at or above this one for which the user has settings of its own. */
export function nearestWithSettings({ config }: Places, folder: string): string | undefined {
  return layersFor(folder, parseConfig(config, readConfigText(config), userConfig)).at(-1)?.folder;
}

/** The settings of every folder that is or holds the workspace or its main worktree, however its path is spelt. The nearest is last. */
function layersFor(root: string, { workspaces = {} }: UserConfig): Layer[] {
  const roots = [root, mainOrSelf(root)];
  return Object.entries(workspaces)
    .map(([key, settings]) => ({ folder: folderNamed(key), settings }))
    .filter(({ folder }) => roots.some((each) => pathIn(folder, each) !== undefined))
    .sort((a, b) => a.folder.length - b.folder.length);
}

export function folderNamed(path: string): string {
  return resolved(resolve(path.replace(/^~/, homedir())));
}

function merged(outer: object, inner: object): object {
  const all = new Map<string, unknown>(Object.entries(outer));
  for (const [key, value] of Object.entries(inner)) {
    const old = all.get(key);
    const isSection = typeof old === "object" && old !== null && typeof value === "object";
    all.delete(key); // Of file rules the last match wins.
    all.set(key, Array.isArray(old) ? old.concat(value) : isSection ? merged(old, value) : value);
  }
  return Object.fromEntries(all);
}

/** An agent can write this file, so breaking it must not stop the recording. What can be read of it still counts. */
export function projectIn(file: string): { project: ProjectConfig; problem?: FaultData } {
  let text = "";
  try {
    text = readConfigText(file);
    return { project: parseConfig(file, text, projectConfig) };
  } catch (error) {
    return { project: salvage(text, projectConfig) ?? {}, problem: faultData(error) };
  }
}

/** For the commands that are about settings, to which any fault in them is an error. */
export function soundConfig(places: Places, root: string): Config {
  const config = loadConfig(places, root);
  if (config.problem) throw new Fault(config.problem.code, config.problem.message, config.problem.hint);
  return config;
}

/** Changes one setting in the user's file, for every workspace or for `root` alone. A bad value changes nothing. */
export function setConfig(places: Places, key: string, value: unknown, root: string | undefined): void {
  const text = readConfigText(places.config);
  const path = [...(root === undefined ? [] : ["workspaces", root]), ...key.split(".")];
  // Removing a key is how a file with an unknown one is mended, so only a new value needs a sound file to go into.
  if (value !== undefined) parseConfig(places.config, text, userConfig);
  const nested = path.reduceRight((inner, name) => ({ [name]: inner }), value);
  const [issue] = userConfig.safeParse(nested).error?.issues ?? [];
  const changed = issue && value !== undefined ? text : withValue(text, path, value);
  if (issue && changed === text) {
    const message =
      issue.code === "unrecognized_keys" ? `There is no setting "${key}".` : `${key}: ${issue.message}.`;
    throw new Fault("usage", message, "`keepundo config schema` lists the settings and their types.");
  }
  if (changed !== text) writeConfig(places.config, changed);
}

/** Adds exactly these paths of a workspace to its `capture.exclude`. */
export function excludeFromCapture(places: Places, root: string, paths: string[]): void {
  if (paths.length === 0) return;
  const { workspaces } = parseConfig(places.config, readConfigText(places.config), userConfig);
  const patterns = paths.map((path) => `/${path.replace(/[\\*?[\]]| $/g, "\\$&").replace(/[\r\n]/g, "?")}`);
  const all = new Set([...(workspaces?.[root]?.capture?.exclude ?? []), ...patterns]);
  setConfig(places, "capture.exclude", [...all], root);
}

/** A workspace's own settings follow it when it is moved, since they may keep files out of the store. */
export function moveConfig(places: Places, from: string, to: string): void {
  const text = readConfigText(places.config);
  const { [from]: own, [to]: there } = salvage(text, userConfig)?.workspaces ?? {};
  if (!own) return;
  const added = withValue(text, ["workspaces", to], merged(own, there ?? {}));
  // A folder that has taken the old one's place must not lose its protection.
  writeConfig(places.config, existsSync(from) ? added : withValue(added, ["workspaces", from], undefined));
}
