import { existsSync, readFileSync, realpathSync } from "node:fs";
import { delimiter, dirname, isAbsolute, join, resolve } from "node:path";
import { parse } from "jsonc-parser";
import { z } from "zod";
import { platform } from "../../../platform/index.ts";
import type { ServerPreset } from "../checking/presets.ts";
import { findAnywhereOnPath } from "../../../programs.ts";

export interface Program {
  program: string;
  args: string[];
  env: NodeJS.ProcessEnv;
}

/** Where a project keeps its own tools. They come first, so that its compiler and its interpreter judge its code. */
const OWN_TOOLS = ["node_modules/.bin", ".venv/bin", "venv/bin", ".venv/Scripts", "venv/Scripts"];

const manifest = z.object({ version: z.string() });

/** A server's program, if it is installed. Looking for it runs nothing. */
export function programOf(
  preset: ServerPreset,
  root: string,
  asking: NodeJS.ProcessEnv,
): Program | undefined {
  const own = OWN_TOOLS.map((folder) => join(root, folder)).filter((folder) => existsSync(folder));
  const key = platform.programs.pathKey(asking);
  const env = {
    ...asking,
    ...preset.env,
    [key]: [...own, asking[key] ?? "", dirname(process.execPath)].join(delimiter),
  };
  for (const { command, args, fromVersion } of preset.launches) {
    const program =
      isAbsolute(command) || command.includes("/")
        ? resolve(root, command)
        : findAnywhereOnPath(command, env);
    if (program && existsSync(program) && (!fromVersion || majorOf(program) >= fromVersion))
      return { program, args, env };
  }
  return undefined;
}

/** Of the TypeScript that a `tsc` belongs to. It is a link into the package or, from pnpm and on Windows, a script near it. */
function majorOf(program: string): number {
  const folders = [
    join(realpathSync(program), "../.."),
    join(program, "../../typescript"),
    join(program, "../node_modules/typescript"),
  ];
  const file = folders.map((folder) => join(folder, "package.json")).find((each) => existsSync(each));
  return Number.parseInt(
    (file && manifest.safeParse(parse(readFileSync(file, "utf8"))).data?.version) ?? "0",
  );
}
