import { cpSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { CLI, type Project } from "./project.ts";

/** Permissions mean nothing to root, so there keepundo runs as nobody, from a copy that nobody can read. */
export async function asPlainUser(project: Project) {
  if (process.getuid?.() !== 0) return project.attempt;
  const repository = join(dirname(CLI), "../..");
  const copy = join(project.base, "keepundo");
  mkdirSync(copy);
  for (const name of ["dist/lib", "dist/prebuilds", "package.json"])
    cpSync(join(repository, name), join(copy, name), { recursive: true });
  await project.person(`chown -hR 65534:65534 '${project.base}'`);
  return (line: string | string[]) =>
    project.exec("setpriv", [
      "--reuid=65534",
      "--regid=65534",
      "--clear-groups",
      process.execPath,
      join(copy, "dist/lib/cli.cjs"),
      ...[line].flat(),
    ]);
}
