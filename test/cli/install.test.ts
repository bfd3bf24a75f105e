import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { aProject } from "../support/project.ts";

const CHECKOUT = join(import.meta.dirname, "../..");
const SLOW = 300_000;

/** With the user's own npm settings, which say where packages come from. */
function npm(cwd: string, ...args: string[]) {
  const env = Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^npm_(config_(local_|global_)?prefix|lifecycle|package)/i.test(name),
    ),
  );
  return execFileSync("npm", [...args, "--no-audit", "--no-fund"], {
    cwd,
    env,
    encoding: "utf8",
    stdio: "pipe",
  });
}

test(
  "the packed package installs with no script, undoes a turn, and replaces a daemon of another build",
  async () => {
    const project = await aProject({ "a.txt": "one\n", "../app/package.json": '{ "type": "module" }' });
    const app = project.path("../app");
    const [{ filename }] = JSON.parse(npm(CHECKOUT, "pack", "--json", "--pack-destination", app));
    npm(app, "install", `./${filename}`);
    expect(readFileSync(join(app, "package-lock.json"), "utf8")).not.toContain("hasInstallScript");

    const installed = (...args: string[]) => project.exec(join(app, "node_modules/.bin/keepundo"), args);
    const { daemon } = await project.json("status");
    await installed("run", "--", "sh", "-c", "echo two > a.txt");
    expect(JSON.parse((await installed("status", "--json")).stdout).daemon.pid).not.toBe(daemon.pid);
    await installed("undo", "--yes");
    expect(project.read("a.txt")).toBe("one\n");

    // The example in the manual runs, and type-checks against the published types.
    const example = /```js\n([^]*?)```/.exec(readFileSync(join(CHECKOUT, "docs/library.md"), "utf8"))![1]!;
    for (const name of ["example.js", "example.ts"]) writeFileSync(join(app, name), example);
    expect(await project.exec(process.execPath, [join(app, "example.js")])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("undone"),
    });
    const types = ["--types", "node", "--typeRoots", join(CHECKOUT, "node_modules/@types")];
    const checked = await project.exec(join(CHECKOUT, "node_modules/.bin/tsc"), [
      "--noEmit",
      "--strict",
      "--module",
      "nodenext",
      ...types,
      join(app, "example.ts"),
    ]);
    expect(checked).toMatchObject({ code: 0, stdout: "" });
  },
  SLOW,
);

test(
  "installed globally from a git URL, it undoes a turn",
  async () => {
    const project = await aProject({ "a.txt": "one\n" });
    const [source, prefix] = [project.path("../source"), project.path("../prefix")];
    await project.person(
      `git init -q '${source}'; cd '${source}'; git --work-tree='${CHECKOUT}' add -A; git commit -qm source`,
    );
    npm(project.base, "install", "--global", "--prefix", prefix, `git+${pathToFileURL(source).href}`);
    const installed = (...args: string[]) => project.exec(join(prefix, "bin/keepundo"), args);
    await installed("run", "--", "sh", "-c", "echo two > a.txt");
    expect(project.read("a.txt")).toBe("two\n");
    await installed("undo", "--yes");
    expect(project.read("a.txt")).toBe("one\n");
  },
  SLOW,
);
