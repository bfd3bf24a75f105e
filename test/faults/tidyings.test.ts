import { describe, expect, test } from "vitest";
import { PRETTIER } from "../support/prettier.ts";
import { aProject, type Project } from "../support/project.ts";

const SHIPPING = `export function shipping(items) {
  const weight = items.length * 2;
  return 499 + weight;
}
`;
const TAX = `export function tax(amount) {
  const rate = 0.2;
  return Math.round(amount * rate);
}
`;
const TOTAL = `export function total(items) {
  const sub = items.reduce((sum, item) => sum + item.price, 0);
  const due = tax(sub);
  return sub + due + shipping(items);
}
`;
const fileOf = (...functions: string[]) => functions.join("\n");
const CART = fileOf(SHIPPING, TAX, TOTAL);

const RAISE = "perl -pi -e 's/499/599/' cart.ts";
const raised = (text: string) => text.replace("499", "599");

const aCart = () => aProject({ "cart.ts": CART }, { git: true });
const standings = async (project: Project): Promise<string[]> =>
  (await project.json("log")).turns.map(({ standing }: { standing: string }) => standing);
const changedLines = async (project: Project) =>
  (await project.keepundo("diff")).stdout.match(/^[-+](?![-+]).*/gm);

describe("an edit that is tidied afterwards", () => {
  test("by prettier is blamed, undone and committed in its new style", async () => {
    const project = await aCart();
    await project.turn(`perl -pi -e "s/^(?=  return 499)/  console.log('ship')\\n/" cart.ts`);
    await project.person(`${PRETTIER} --write cart.ts`);
    const formatted = CART.replace("  return 499", '  console.log("ship");\n  return 499');
    expect((await project.keepundo("blame cart.ts")).stdout).toMatch(/agent turn 1.* 3 +console\.log\("/);
    expect((await project.keepundo("undo --yes")).stdout).toContain("followed through a change of layout");
    expect(project.read("cart.ts")).toBe(CART);
    await project.keepundo("redo --yes");
    await project.keepundo("commit --turn 1 -m log");
    expect(await project.person("git show HEAD:cart.ts; git status --short")).toBe(formatted);
  });

  test("by a rename of its file stays pending, even if the agent made the file", async () => {
    const project = await aCart();
    await project.turn(`${RAISE}; echo 'export const FREE_FROM = 5000;' > free.ts`);
    await project.person("git mv cart.ts basket.ts; mv free.ts limits.ts");
    expect((await project.keepundo("status")).stdout).toContain("2 files pending");
    expect(await project.pending()).toEqual(["basket.ts", "limits.ts"]);
    expect(await standings(project)).toEqual(["pending"]);
    await project.keepundo("undo --yes");
    expect([await project.person("ls"), project.read("basket.ts")]).toEqual(["basket.ts\n", CART]);
  });

  test("by a move of its function is shown and undone where that now is", async () => {
    const project = await aCart();
    await project.turn(RAISE);
    project.write("cart.ts", fileOf(TAX, TOTAL, raised(SHIPPING)));
    expect(await changedLines(project)).toEqual(["-  return 499 + weight;", "+  return 599 + weight;"]);
    await project.keepundo("stop");
    await project.keepundo("undo --yes");
    expect(project.read("cart.ts")).toBe(fileOf(TAX, TOTAL, SHIPPING));
  });

  test("by a rename of a name is undone with the new name", async () => {
    const project = await aCart();
    await project.turn("perl -pi -e 's/tax\\(sub\\)/tax(sub - 1)/' cart.ts");
    await project.person("perl -pi -e 's/\\bsub\\b/net/g' cart.ts");
    expect((await project.keepundo("undo --yes")).stdout).toContain("the rename of sub to net");
    expect(project.read("cart.ts")).toBe(CART.replaceAll("sub", "net"));
  });

  test("by a later turn's move of its folder keeps its own hunks, and either turn goes alone", async () => {
    const project = await aProject({ "src/cart.ts": CART });
    await project.turn("perl -pi -e 's/499/599/; s/sub \\+ due/due + sub/' src/cart.ts");
    const edited = project.read("src/cart.ts");
    await project.turn("mv src lib");
    const patch = (await project.keepundo("diff")).stdout;
    expect(new Set(patch.match(/(?<=@@ hunk )\w+/g)).size).toBe(2);
    await project.keepundo("undo --turn 1 --yes");
    expect([project.read("lib/cart.ts"), project.exists("src")]).toEqual([CART, false]);
    await project.keepundo("redo --yes");
    await project.keepundo("undo --turn 2 --yes");
    expect([project.read("src/cart.ts"), project.exists("lib")]).toEqual([edited, false]);
  });

  test("by npm's trailing comma does not block the earlier install", async () => {
    const project = await aProject({
      "package.json": '{\n  "name": "app"\n}\n',
      ".gitignore": "node_modules\n",
    });
    const install = (name: string) => {
      project.write(`../${name}/package.json`, JSON.stringify({ name, version: "1.0.0" }));
      return `npm install --offline --no-audit --no-update-notifier ../${name}`;
    };
    await project.person(install("first"));
    await project.turn(install("ms"));
    await project.turn(install("nanoid"));
    await project.keepundo("undo --turn 1 --yes");
    const dependencies = { first: "file:../first", nanoid: "file:../nanoid" };
    expect(JSON.parse(project.read("package.json")).dependencies).toEqual(dependencies);
    const { packages } = JSON.parse(project.read("package-lock.json"));
    expect(packages[""].dependencies).toEqual(dependencies);
    expect(Object.keys(packages).filter((name) => name.endsWith("/ms"))).toEqual([]);
  });
});

describe("an agent's rename", () => {
  test("is undone with the line that a person added", async () => {
    const project = await aCart();
    await project.turn("mv cart.ts basket.ts");
    await project.person("echo '// mine' >> basket.ts");
    await project.keepundo("undo --yes");
    expect([await project.person("ls"), project.read("cart.ts")]).toEqual(["cart.ts\n", `${CART}// mine\n`]);
  });

  test.each([
    ["mv basket.ts order.ts", "order.ts\n"],
    ["rm basket.ts", ""],
  ])("makes no stale copy after `%s`", async (command, files) => {
    const project = await aCart();
    await project.turn("mv cart.ts basket.ts");
    await project.person(command);
    expect((await project.attempt("undo --yes --turn 1")).code).toBe(3);
    expect(await project.person("ls")).toBe(files);
  });

  test("whose re-export a person edited keeps the module under --partial", async () => {
    const project = await aCart();
    await project.turn(`mv cart.ts basket.ts; echo 'export * from "./basket.ts";' > cart.ts`);
    project.write("cart.ts", 'export { total } from "./basket.ts";\n');
    expect((await project.attempt("undo --yes --partial")).code).toBe(3);
    expect(project.read("basket.ts")).toBe(CART);
  });
});

describe("an edit whose function a person moves to another file", () => {
  const moveOut = (project: Project) => {
    project.write("shipping.ts", project.read("cart.ts").replace(`\n${fileOf(TAX, TOTAL)}`, ""));
    project.write("cart.ts", fileOf(TAX, TOTAL));
  };

  test("takes its comments and flags along", async () => {
    const project = await aCart();
    await project.turn("perl -pi -e 's|499 . weight;|599 + weight; // eslint-disable-line|' cart.ts");
    await project.keepundo("comment cart.ts:3 Why?");
    moveOut(project);
    const { files } = await project.json("diff");
    expect(files).toMatchObject([{ path: "shipping.ts" }]);
    expect(JSON.stringify(files[0].hunks[0].flags)).toContain("eslint-disable-line");
    expect((await project.keepundo("feedback --print")).stdout).toContain("shipping.ts:3");
  });

  test("is kept and committed without the move", async () => {
    const project = await aCart();
    await project.turn(RAISE);
    moveOut(project);
    expect((await project.keepundo("keep")).stdout).toContain("M shipping.ts  +1 -1\n");
    await project.keepundo("commit -m raise");
    expect(await project.person("git show HEAD:cart.ts")).toBe(raised(CART));
    expect(await project.pending()).toEqual([]);
    expect((await project.keepundo("commit -m again")).stdout).toContain("Nothing to commit");
  });

  test.each(["another file", "its own file"])(
    "or, amended, to the end of %s is never committed as the function's deletion",
    async (where) => {
      const project = await aCart();
      await project.turn(RAISE);
      const amended = SHIPPING.replace("499", "699");
      project.write("cart.ts", fileOf(TAX, TOTAL, ...(where === "its own file" ? [amended] : [])));
      if (where === "another file") project.write("shipping.ts", amended);
      await project.keepundo("keep");
      await project.attempt("commit -m raise");
      expect(await project.person("git show HEAD:cart.ts")).toContain("function shipping");
    },
  );

  test("is committed in the new file once git has the move", async () => {
    const project = await aCart();
    await project.turn(RAISE);
    moveOut(project);
    await project.person(
      `perl -pi -e 's/599/499/' shipping.ts; git add -A; git commit -qm move; perl -pi -e 's/499/599/' shipping.ts`,
    );
    await project.keepundo("commit --turn 1 -m raise");
    expect(await project.person("git show HEAD:shipping.ts; git status --short")).toBe(raised(SHIPPING));
    expect((await project.keepundo("commit --turn 1 -m again")).stdout).toContain("Nothing to commit");
  });
});

test("a patch names a rename's own hunk, and a turn's diff does not take a rename for a change", async () => {
  const project = await aProject({ "a.txt": "one\ntwo\nthree\nfour\n" });
  await project.turn("perl -pi -e 's/two/2/' a.txt");
  await project.turn("mv a.txt b.txt");
  expect((await project.json("diff --turn 1")).files[0].hunks).toMatchObject([{ changedSince: [] }]);
  const [, id] = /the rename is hunk (\w+)/.exec((await project.keepundo("diff")).stdout)!;
  await project.keepundo(`undo --hunk ${id} --yes`);
  expect([project.read("a.txt"), project.exists("b.txt")]).toEqual(["one\n2\nthree\nfour\n", false]);
});
