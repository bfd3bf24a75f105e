// A machine that exists only in memory. No line in these tests is ever run.
import { posix, win32 } from "node:path";
import type { Context } from "../../src/policy/index.ts";

export const HOME = "/home/dev";
export const WORKSPACE = "/home/dev/shop";

const FILES = [
  ".git/config",
  ".env",
  ".env.example",
  "README.md",
  "package.json",
  "src/index.ts",
  "docs/a.md",
];

interface Machine {
  /** Further files, from the workspace. */
  files?: string[];
  /** From a link's path in the workspace to its absolute target. */
  links?: Record<string, string>;
}

export function aMachine({ files = [], links = {} }: Machine = {}): Context {
  const all = [...FILES, ...files, ...Object.keys(links)].map((file) => `${WORKSPACE}/${file}`);
  const machine: Context = {
    cwd: WORKSPACE,
    workspace: WORKSPACE,
    home: HOME,
    ownPaths: [`${HOME}/.local/share/keepundo`, `${HOME}/.config/keepundo`],
    isSecret: (path) => /\/(\.env(\.(?!example$)[^/]*)?|id_(rsa|ed25519)|[^/]*\.(pem|key))$/.test(real(path)),
    resolve: (path) =>
      real(path)
        .split("/")
        .reduce((folder, name) => {
          const next = posix.join(folder, name);
          return new Map(Object.entries(links)).get(posix.relative(WORKSPACE, next)) ?? next;
        }, "/"),
    list(folder) {
      const prefix = real(folder).replace(/\/?$/, "/");
      const inside = all.filter((file) => file.startsWith(prefix));
      return inside.length > 0
        ? [...new Set(inside.map((file) => file.slice(prefix.length).split("/")[0]!))]
        : undefined;
    },
    entries: (folder) =>
      (machine.list(folder) ?? []).map((name) => ({ name, isFolder: !!machine.list(`${folder}/${name}`) })),
    isIgnored: (path) => real(path) === `${WORKSPACE}/.env`,
  };
  return machine;
}

/** A real disk throws on these, so the policy must never ask about them. */
function real(path: string) {
  if (path.includes("\0")) {
    throw new Error(`The disk was asked about a path with a NUL: ${JSON.stringify(path)}`);
  }
  return path;
}

/** The same project in `C:\Users\dev\shop`, on a disk that ignores case. */
export function aWindowsMachine(options?: Machine): Context {
  const unix = aMachine(options);
  const asUnix = (path: string) => {
    if (/^[/\\]{2}\w/.test(path))
      throw new Error(`The disk was asked about ${JSON.stringify(path)}, on another machine`);
    return path.replaceAll("\\", "/").toLowerCase().replace("c:/users", "/home");
  };
  const asWindows = (path: string) => path.replace("/home", "C:/Users").replaceAll("/", "\\");
  return {
    cwd: asWindows(WORKSPACE),
    workspace: asWindows(WORKSPACE),
    home: asWindows(HOME),
    ownPaths: [asWindows(`${HOME}/AppData/Local/keepundo`), asWindows(`${HOME}/AppData/Roaming/keepundo`)],
    isSecret: (path) => unix.isSecret(path.toLowerCase()),
    resolve: (path) => (asUnix(real(path)), win32.normalize(path)),
    list: (folder) => unix.list(asUnix(folder)),
    entries: (folder) => unix.entries(asUnix(folder)),
    isIgnored: (path, isFolder) => unix.isIgnored(asUnix(path), isFolder),
  };
}
