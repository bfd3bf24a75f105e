import { appendFileSync, closeSync, openSync, readdirSync, rmSync, writeFileSync, writeSync } from "node:fs";
import { expect, test } from "vitest";
import { aProject } from "../support/project.ts";
import { aVictim, compileInjector } from "./victim.ts";

/** Each saves the line "mine" in a file. What it gives back is done after the undo. */
const SAVES: Record<string, (file: string) => (() => void) | void> = {
  "an append": (file) => appendFileSync(file, "mine\n"),
  "a save in place": (file) => writeFileSync(file, "mine\n"),
  "a program that opens the file, and writes later": (file) => {
    const fd = openSync(file, "a");
    return () => {
      writeSync(fd, "mine\n");
      closeSync(fd);
    };
  },
};

test.runIf(process.platform === "linux").each(Object.entries(SAVES))(
  "%s is not lost, whichever of an undo's calls it comes just before",
  async (_, save) => {
    const { base, root, data, env, ...project } = await aProject();
    const victim = aVictim({ ...env, LD_PRELOAD: compileInjector(base) });
    const call = victim.callsTo(root, data);
    const undo = { root, home: data, method: "apply", request: { request: { verb: "undo" } } };
    const names = ["edited", "made", "removed"];
    let at = 0;
    for (;;) {
      at++;
      for (const name of names) rmSync(project.path(name), { force: true });
      for (const name of ["edited", "removed"]) project.write(name, "old\n");
      await call("beginTurn", { thread: `agent-${at}` });
      for (const name of ["edited", "made"]) project.write(name, `new in ${name}\n`);
      rmSync(project.path("removed"));
      await call("endTurn");

      let later: ReturnType<typeof save>[] = [];
      const meanwhile = () => (later = names.map((name) => save(project.path(name))));
      const reply = await victim.send(undo, { folder: root, at, how: "wait", meanwhile });
      if (reply.calls.length < at) break;
      for (const finish of later) finish?.();
      const where = `before ${reply.calls[at - 1]}`;
      expect(reply.error, where).toBeUndefined();
      for (const name of names) expect(project.read(name), where).toMatch(/mine\n$/);
      expect(names, where).toEqual(expect.arrayContaining(readdirSync(root)));
    }
    expect(at, "the undo's calls are seen").toBeGreaterThan(10);
    expect(await call("check")).toMatchObject({ ok: true });
  },
);
