import { statSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { diff, newSplice } from "../../src/ledger/diff.ts";
import { type Edit, newLedger, now, render } from "../../src/ledger/ledger.ts";
import { record } from "../../src/ledger/record.ts";
import { transplant } from "../../src/ledger/transplant.ts";
import { aProject, numbered, ODD_LETTER } from "../support/project.ts";
import { aRepository } from "./story.ts";

test("only the kept lines go, from a file that also holds pending, staged and the person's own", async () => {
  const repo = await aRepository({ "a.txt": numbered(30), "b.txt": "b\n" });
  await repo.person("sed -i '1s/.*/older/' a.txt");
  await repo.agent("sed -i '5s/.*/kept/; 20s/.*/pending/' a.txt", "Name line five");
  await repo.person("echo staged >> b.txt; git add b.txt; sed -i '6s/.*/beside/; 28s/.*/mine/' a.txt");
  await repo.person(
    "git update-index --cacheinfo 100644,$(git show :a.txt | sed '6s/.*/beside/' | git hash-object -w --stdin),a.txt",
  );
  const { files } = await repo.workspace.diff();
  await repo.keep({ hunks: [files[0]!.hunks[0]!.id] });
  const [bytes, { mtimeMs, ino }] = [repo.read("a.txt"), statSync(repo.path("a.txt"))];
  expect(await repo.workspace.uncommitted()).toEqual({ files: 1, branch: "main" });

  expect(await repo.commit()).toMatchObject({ result: "done", notes: [] });
  expect(await repo.changed("HEAD^ HEAD")).toEqual(["-line 5", "+kept"]);
  expect(await repo.person("git log -1 --format=%B")).toBe("Name line five\n\n");
  expect(await repo.changed("--cached")).toEqual(["-line 6", "+beside", "+staged"]);
  expect(repo.read("a.txt")).toBe(bytes);
  expect(statSync(repo.path("a.txt"))).toMatchObject({ mtimeMs, ino });
  expect((await repo.workspace.diff()).files[0]?.hunks).toMatchObject([{ line: 20 }]);
  expect((await repo.workspace.uncommitted()).files).toBe(0);
  expect((await repo.commit()).result).toBe("nothing");

  // A later turn builds on the committed line, and staging takes only that.
  await repo.agent("sed -i 's/kept/kept again/' a.txt");
  expect((await repo.stage({ turn: 2 })).result).toBe("done");
  expect(await repo.changed("--cached a.txt")).toEqual(["-kept", "-line 6", "+kept again", "+beside"]);
  expect((await repo.workspace.diff()).files[0]?.hunks).toMatchObject([{ line: 20 }]);
  expect((await repo.stage()).result).toBe("nothing");
  await repo.commit();
  expect(await repo.changed("HEAD^ HEAD")).toEqual(["-kept", "+kept again"]);
  expect(await repo.changed("--cached a.txt")).toEqual(["-line 6", "+beside"]);
});

test("a hunk that depends on uncommitted lines is refused by name", async () => {
  const repo = await aRepository({
    a: numbered(9),
    b: numbered(9),
    c: "c\n",
    d: numbered(9),
    e: numbered(9),
  });
  await repo.person("sed -i '2s/.*/old work/' b; sed -i '1s/.*/private/' d; echo mine > untracked");
  await repo.agent("sed -i '3s/.*/first/' a");
  await repo.person("sed -i '7s/.*/by hand/' e");
  await repo.agent(
    "sed -i s/first/second/ a; sed -i s/old/new/ b; echo C > c; mv d d2; sed -i s/hand/agent/ e; echo more >> untracked",
  );
  await repo.keep({ turn: 2 });
  const hunk = (await repo.workspace.diff({ turn: 2, paths: ["a"] })).files[0]?.hunks[0]?.id;

  const { result, plan } = await repo.commit();
  expect(result).toBe("refused");
  expect(plan.blocked.map(({ path, conflicts }) => [path, conflicts[0]?.by])).toEqual([
    ["a", "uncommitted lines by turn 1 of agent"],
    ["b", "your uncommitted lines"],
    ["e", "uncommitted lines by you or another program"],
    ["untracked", "a file that git does not have"],
  ]);
  expect(plan.blocked[0]?.conflicts).toMatchObject([{ hunk, line: 3 }]);
  expect(await repo.person("git rev-list --count HEAD")).toBe("1\n");

  expect((await repo.commit({ partial: true })).result).toBe("partial");
  expect(await repo.person("git show --name-status --format=")).toBe("M\tc\nR100\td\td2\n");
  await repo.keep({ turn: 1 });
  expect((await repo.commit({ paths: ["a"] })).result).toBe("done");
  expect(await repo.changed("HEAD^ HEAD")).toEqual(["-line 3", "+second"]);
});

test("turns are committed one by one, even those that later turns took back", async () => {
  const repo = await aRepository({ a: numbered(5) });
  await repo.agent("echo debug >> a; seq 9 > draft");
  await repo.agent("sed -i /debug/d a; mv draft final; chmod +x a");
  await repo.agent("echo 10 >> final");
  const made = [];
  for (const turn of [1, 2, 3]) {
    expect((await repo.commit({ turn })).result).toBe("done");
    made.push(await repo.person("git show --name-status --format="));
  }
  expect(made).toEqual(["M\ta\nA\tdraft\n", "M\ta\nR100\tdraft\tfinal\n", "M\tfinal\n"]);
  expect(await repo.person("git status --porcelain")).toBe("");
  expect((await repo.workspace.diff()).files).toEqual([]);
  expect((await repo.commit()).result).toBe("nothing");
});

test("a hunk goes as it stood when it was kept, and not at all once it is undone or discarded", async () => {
  const repo = await aRepository({ a: "a\n", b: "b\n", c: "c\n", d: "d\n" });
  await repo.agent("printf 'one\\npassword\\ntwo\\n' | tee -a a b c d");
  await repo.person("sed -i /password/d a");
  await repo.keep();
  await repo.person("sed -i s/two/2/ b; git checkout -q c");
  await repo.workspace.apply({ request: { verb: "undo", turn: 1, paths: ["d"] } });
  const { plan } = await repo.commit();
  expect(plan.files.map(({ path, details }) => [path, ...details])).toEqual([
    ["a", "as you had amended it when you kept it"],
    ["b", "without your later change to these lines"],
  ]);
  expect(await repo.shown("a")).toBe("a\none\ntwo\n");
  expect(await repo.shown("b")).toBe("b\none\npassword\ntwo\n");
  expect((await repo.commit()).result).toBe("nothing");
});

test("some lines of a hunk can be kept and committed, and the rest later", async () => {
  const repo = await aRepository({ a: "top\nend\n" });
  await repo.agent("printf 'top\\none\\ntwo\\nthree\\nend\\n' > a");
  const hunks = (await repo.workspace.diff()).files[0]!.hunks.map(({ id }) => id);
  await repo.workspace.apply({
    request: { verb: "keep", hunks, lines: { path: "a", removed: [], added: [2, 4] } },
  });
  await repo.commit();
  expect(await repo.shown("a")).toBe("top\none\nthree\nend\n");
  await repo.keep();
  await repo.commit();
  expect(await repo.person("git status --porcelain")).toBe("");
});

test("every kind of change comes out as `git add` would have it", async () => {
  const repo = await aRepository(
    {
      gone: "x\n",
      old: numbered(9),
      "a.bin": Buffer.from([0, 1]),
      tool: "t\n",
      spot: "file\n",
      "dir/f": "f\n",
      bare: "no end",
    },
    "ln -s gone link",
  );
  await repo.agent(`rm gone; mv old new; echo more >> new; printf '\\0\\2' > a.bin; chmod +x tool; ln -sf tool link
    rm spot; mkdir spot; echo in > spot/f; rm -r dir; ln -s spot dir; : > empty; printf '\\nnow' >> bare; mkdir hollow
    echo s > run.sh; chmod +x run.sh; echo odd > ':(top)*é "q"'; echo raw > "$(printf 'caf${ODD_LETTER}')"; printf '\\377\\376a\\0\\n\\0' > wide`);
  await repo.keep({ paths: ["spot/f"] });
  expect((await repo.commit()).plan.blocked).toMatchObject([
    { reason: "it depends on the deletion of spot" },
  ]);
  await repo.keep();
  const { result, plan } = await repo.commit();
  expect([result, plan.left]).toEqual(["done", []]);
  expect(plan.files).toContainEqual(expect.objectContaining({ path: "new", oldPath: "old", added: 1 }));
  expect(await repo.person("git status --porcelain")).toBe("");
  expect((await repo.commit()).result).toBe("nothing");
});

test.each([
  ["text=auto", "echo '* text=auto' > .gitattributes", "kept\nb\nc\nd\n"],
  ["autocrlf", "git config core.autocrlf true", "kept\nb\nc\nd\n"],
  ["no conversion", "", "kept\r\nb\r\nc\r\nd\r\n"],
  [
    "CRLF that was committed before text=auto",
    "git add f; echo '* text=auto' > .gitattributes",
    "kept\r\nb\r\nc\r\nd\r\n",
  ],
  [
    "a clean filter that loses",
    "echo 'f filter=up' > .gitattributes; git config filter.up.clean 'tr a-z A-Z'",
    "KEPT\r\nB\r\nC\r\nD\r\n",
  ],
])("git's filters apply: %s", async (_, setUp, blob) => {
  const repo = await aRepository({ f: "a\r\nb\r\nc\r\nd\r\n" }, setUp);
  await repo.agent("sed -i s/a/kept/ f");
  await repo.agent("sed -i /d/d f");
  await repo.keep({ turn: 1 });
  await repo.commit();
  expect(await repo.shown("f")).toBe(blob);
  expect(repo.read("f")).toBe("kept\r\nb\r\nc\r\n");
  expect((await repo.commit()).result).toBe("nothing");
  await repo.keep();
  await repo.commit();
  expect(await repo.person("git status --porcelain")).toBe("");
});

test("whichever edits git has, the chosen ones are added to them and no others", () => {
  const step = fc.record({
    at: fc.nat(),
    removes: fc.nat(2),
    adds: fc.nat(2),
    blank: fc.boolean(),
    fate: fc.nat(2),
  });
  const content = (lines: string[]) => ({ form: "bytes", mode: "644", lines });
  fc.assert(
    fc.property(fc.array(step, { minLength: 1, maxLength: 8 }), (steps) => {
      const ledger = newLedger(
        content(Array.from({ length: 12 }, (_, n) => (n % 3 ? `line ${n}\n` : "}\n"))),
      );
      // 0 is committed, 1 is chosen, 2 is neither. No edit is further along than what it was built on.
      const fates = new Map<Edit, number>();
      steps.forEach(({ at, removes, adds, blank, fate }, n) => {
        const { lines } = render(ledger);
        const added = Array.from({ length: adds }, (_, k) => (blank && k > 0 ? "}\n" : `new ${n}.${k}\n`));
        const next = lines.toSpliced(at % (lines.length + 1), removes, ...added);
        for (const edit of record(ledger, content(next), diff(lines, next), n + 1))
          fates.set(edit, Math.max(fate, ...[...edit.touches.keys()].map((earlier) => fates.get(earlier)!)));
      });
      const upTo = (fate: number) => render(ledger, (edit) => fates.get(edit)! <= fate);
      const chosen = new Set([...fates.keys()].filter((edit) => fates.get(edit) === 1));
      const other = {
        content: upTo(0),
        key: (line: string) => line,
        isNewer: (edit: Edit) => fates.get(edit) === 2,
      };
      expect(transplant(ledger, chosen, other, now)).toMatchObject({ kind: "made", content: upTo(1) });
    }),
    { seed: 7, numRuns: Number(process.env.KEEPUNDO_TEST_RUNS ?? 1000) },
  );
});

test("of two equal lines side by side, git may have either, so the one that is offered is refused by name", () => {
  const content = (text: string) => ({ form: "bytes", mode: "644", lines: text.split(/(?<=\n)/) });
  const ledger = newLedger(content("a\n}\nb\n"));
  const [first] = record(ledger, content("a\n}\n}\nb\n"), [newSplice(2, 2, 2, 3)], 1);
  const [second] = record(ledger, content("a\n}\n}\n}\nb\n"), [newSplice(1, 1, 1, 2)], 2);
  const other = { content: content("a\n}\n}\nb\n"), key: (line: string) => line, isNewer: () => false };
  expect(transplant(ledger, new Set([first!]), other, now)).toMatchObject({
    kind: "unmet",
    unmet: [{ edit: { id: first!.id }, blocker: { id: second!.id } }],
  });
  expect(transplant(ledger, new Set([first!, second!]), other, now)).toMatchObject({
    content: render(ledger),
  });
});

test("a turn of many files, some alike and some empty, is committed byte for byte", async () => {
  const project = await aProject({ "a.txt": "a\n" }, { git: true });
  await project.turn("for n in $(seq 150); do printf 'data %s\\0' $((n % 140)) > $n.bin; done; : > empty");
  await project.keepundo("commit --turn 1 -m many");
  expect(
    await project.person("git fsck --no-dangling; git status --porcelain; git ls-files | wc -l"),
  ).toMatch(/^\s*152\n$/);
});

test("a kept line among pending ones in a reformatted file is not put somewhere else", async () => {
  const repo = await aRepository({ "a.js": "one(1,2)\ntwo(1,2)\n" });
  await repo.agent("sed -i '1a old(1,2)' a.js");
  await repo.person("sed -i 's/,2)/, 2);/' a.js");
  await repo.agent("sed -i '2c first();\\nlast();' a.js");
  await repo.agent("sed -i '2a inner();\\nother();' a.js");
  const hunks = (await repo.workspace.diff()).files[0]!.hunks.map(({ id }) => id);
  await repo.workspace.apply({
    request: { verb: "keep", hunks, lines: { path: "a.js", removed: [], added: [3] } },
  });
  expect((await repo.commit()).result).toBe("refused");
});
