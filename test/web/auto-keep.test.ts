import { expect, test } from "vitest";
import { aProject } from "../support/project.ts";

const eventually = <T>(look: () => T) => expect.poll(look, { timeout: 15_000 });

test("auto-keep is off by default, and takes only turns that end while it is on", async () => {
  const project = await aProject();
  await project.turn("echo a > a.txt");
  await project.keepundo("config set review.autoKeep 0");
  await project.turn("echo b > b.txt");
  expect(await project.pending()).toEqual(["a.txt"]);

  const [action] = await (await project.open()).actions();
  expect(action).toMatchObject({ verb: "keep", why: "auto-keep", paths: ["b.txt"] });
  await project.keepundo(`redo --action ${action!.id}`);
  await project.turn("echo c > c.txt");
  expect(await project.pending()).toEqual(["a.txt", "b.txt"]);
});

test("a countdown that began with no daemon is finished by the next one, with no page open", async () => {
  const project = await aProject();
  const workspace = await project.open();
  await workspace.setConfig({ key: "review.autoKeep", value: 2 });
  await workspace.beginTurn({ thread: "agent" });
  project.write("a.txt", "a\n");
  await workspace.endTurn();
  expect((await workspace.overview()).keepsAt).toBeDefined();
  await project.keepundo(["status", "-C", project.env.HOME!]);
  await eventually(async () => (await workspace.diff()).files).toEqual([]);
  expect(project.read("a.txt")).toBe("a\n");
});

test("work that an agent threw away is never auto-kept", async () => {
  const project = await aProject({ "a.txt": "committed\n" }, { git: true });
  await project.keepundo("config set review.autoKeep 0");
  await project.person("echo precious > a.txt");
  await project.turn("git checkout . && echo b > b.txt");
  expect(await project.pending()).toEqual(["a.txt"]);
});

test("a project's own settings cannot switch auto-keep on", async () => {
  const project = await aProject({ ".keepundo.json": '{"review":{"autoKeep":0}}' });
  expect((await project.json("config")).error.code).toBe("bad-config");
});
