import { join } from "node:path";
import { expect, test } from "vitest";
import { storeFolder } from "../../src/store/registry.ts";
import { Database } from "../../src/store/sqlite.ts";
import { aProject, numbered } from "../support/project.ts";

test("whichever character of a stored reading is changed, undo takes only the agent's lines", async () => {
  const project = await aProject();
  const mine = numbered(9).replace("line 7\n", "mine\n");
  for (let at = 0, length = 1; at < length; at++) {
    const name = `${at}/a.txt`;
    const edit = (from: string, to: string) => project.write(name, project.read(name).replace(from, to));
    project.write(name, numbered(9));
    const first = await project.open(project.path(String(at)));
    await first.beginTurn({ thread: "agent" });
    edit("line 2\n", "agent\n");
    edit("line 4\n", "line 4\nregretted\n");
    await first.endTurn();
    edit("regretted\n", "");
    edit("line 7\n", "mine\n");
    await first.diff({});
    await first.checkpoint({ name: "read" });
    await first.close();

    const db = new Database(join(storeFolder(project.data, first.root), "store.db"));
    const rows = db.all<[number, string]>(`SELECT seq, reading FROM readings WHERE path = '"a.txt"'`);
    const places = rows.flatMap(([seq, json]) =>
      Array.from(json.matchAll(/[\d:]/g), ({ index }) => ({ seq, json, index })),
    );
    length = places.length;
    const { seq, json, index } = places[at]!;
    const damaged = `${json.slice(0, index)}${(Number(json[index]) + 1) % 10 || 0}${json.slice(index + 1)}`;
    db.run(`UPDATE readings SET reading = ? WHERE seq = ? AND path = '"a.txt"'`, damaged, seq);
    db.close();

    const second = await project.open(first.root);
    if (json[index] !== ":") expect(await second.check(), damaged).toMatchObject({ mended: ["a.txt"] });
    await second.apply({ request: { verb: "undo" } });
    expect(project.read(name), damaged).toBe(mine);
    expect(await second.check()).toMatchObject({ ok: true, mended: [] });
    await second.close();
  }
});
