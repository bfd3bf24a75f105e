import { existsSync, statSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";

/** Where a program is on PATH. */
export function findProgram(name: string, env: NodeJS.ProcessEnv): string | undefined {
  const windows = process.platform === "win32";
  const names = windows ? [`${name}.exe`, `${name}.cmd`] : [name];
  return (env.PATH ?? "")
    .split(delimiter)
    .filter((folder) => isAbsolute(folder))
    .flatMap((folder) => names.map((name) => join(folder, name)))
    .find((path) => existsSync(path) && statSync(path).isFile() && (windows || statSync(path).mode & 0o111));
}
