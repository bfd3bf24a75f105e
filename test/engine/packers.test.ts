import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { Packers } from "../../src/disk/packers.ts";
import { places } from "../../src/places.ts";
import { storeFolder } from "../../src/store/registry.ts";
import { Blobs } from "../../src/store/blobs.ts";
import { Store } from "../../src/store/store.ts";
import { aProject } from "../support/project.ts";

vi.mock("node:os", async (original) => ({ ...(await original<object>()), availableParallelism: () => 2 }));

const TOKEN = "Zq8vN3xKp7LmW2rT9bYc4HdF6sJg";
const KEY = `-----BEGIN PRIVATE KEY-----\n${TOKEN.toLowerCase()}${TOKEN.toUpperCase()}\n-----END PRIVATE KEY-----\n`;

test("a first capture by several threads stores the same bytes, and no secret in the clear", async () => {
  const plain = Array.from({ length: 2000 }, (_, index) => [
    `m/${index}`,
    `file ${index}\n`.repeat(index % 9),
  ]);
  // Packers start from the queue's end, which is at one of these two.
  const delicate = ["a", "z"].flatMap((folder) => [
    [`${folder}/quotes.js`, `// ${folder}\nconnect("${TOKEN}");\nand();\nmore();\n`],
    [`${folder}/copy`, "PIN=1234\n"],
    [`${folder}/server`, KEY],
  ]);
  const files: Record<string, string> = Object.fromEntries([
    ...plain,
    ...delicate,
    [".env", `TOKEN=${TOKEN}\n`],
    [".env.local", "PIN=1234\n"],
  ]);
  const project = await aProject(files);

  // The capture never waits for a packer. Here it does, once the secret files are stored, so that packers do most of the work.
  const take = Reflect.get(Packers.prototype, "take");
  let asked = 0;
  const waiting = vi.spyOn(Packers.prototype, "take").mockImplementation(function (this: Packers) {
    if (++asked <= 2 || asked > 1500) return undefined;
    for (const deadline = Date.now() + 30_000; Date.now() < deadline;) {
      const packed = take.call(this);
      if (packed) return packed;
    }
    throw new Error("No packer answers.");
  });
  const stored = vi.spyOn(Blobs.prototype, "putCompressed");
  onTestFinished(() => [waiting, stored].forEach((spy) => spy.mockRestore()));
  const workspace = await project.open();
  expect(await workspace.checkpoint()).toMatchObject({ files: Object.keys(files).length });
  expect(stored.mock.results.filter(({ value }) => value === true).length).toBeGreaterThan(1400);
  await workspace.close();

  const store = new Store(storeFolder(project.data, project.root), places(project.data).key);
  onTestFinished(() => store.close());
  const hidden = store.blobs.withSecrets();
  const found = [...store.nodesAfter<{ version: { kind: string; blob: string } }>(0)].flatMap(
    ({ path, node }) =>
      node?.version.kind === "file"
        ? [[path, [store.blobs.read(node.version).toString(), hidden.has(node.version.blob)]]]
        : [],
  );
  const wanted = Object.entries(files).map(([path, text]) => [path, [text, !path.startsWith("m/")]]);
  expect(Object.fromEntries(found)).toEqual(Object.fromEntries(wanted));
});

test("bytes that were packed before a secret was known are refused", async () => {
  const { data } = await aProject();
  const store = new Store(join(data, "store"), places(data).key);
  onTestFinished(() => store.close());
  const { blobs } = store;
  const [before, secret] = [blobs.secrets, Buffer.from(`TOKEN=${TOKEN}\n`)];
  blobs.put(blobs.nameOf(secret, true), secret);
  expect(blobs.putCompressed("id", Buffer.of(6), before)).toBe(false);
  expect(blobs.rowOf("id")).toBeUndefined();
});
