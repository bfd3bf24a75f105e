import { readlinkSync, statSync } from "node:fs";
import { expect, test } from "vitest";
import { declareUnsaved } from "../../src/engine/recording/editors/unsaved.ts";
import { places } from "../../src/places.ts";
import { numbered, ODD_LETTER } from "../support/project.ts";
import { aRepository, edited, paths } from "./repository.ts";

test("two worktrees are applied one after the other over dirty work, and each is undone like a turn", async () => {
  const project = await aRepository({ "old/gone.txt": "gone\n" });
  await project.person("sed -i 's/^line 15$/mine/' a.txt");
  const one = await project.worktree(
    "one",
    "sed -i 's/^line 2$/one/; s/^line 8$/unwanted/' a.txt; git commit -qam two; mkdir -p new empty/too; echo n > new/n.txt; rm -r old; echo x > x.log",
  );
  await project.worktree("two", "sed -i 's/^line 28$/two/' a.txt");
  expect(one.read("a.txt")).not.toContain("mine");
  const { files } = await one.workspace.diff({ paths: ["a.txt"] });
  await one.workspace.apply({ request: { verb: "undo", hunks: [files[0]!.hunks[1]!.id] } });

  const objects = await project.person("git for-each-ref; git count-objects");
  const { result, plan, left } = await project.out("apply", "one");
  expect([result, plan.base?.branch, plan.destination.branch]).toEqual(["done", "main", "main"]);
  expect(paths(left)).toEqual(["x.log"]);
  await project.out("apply", "two");
  expect(project.read("a.txt")).toBe(edited({ 2: "one", 15: "mine", 28: "two" }));
  expect([project.read("new/n.txt"), project.exists("old"), project.exists("empty/too")]).toEqual([
    "n\n",
    false,
    true,
  ]);
  expect(await project.person("git for-each-ref; git count-objects")).toBe(objects);
  expect(paths((await project.main.diff({ thread: "applied-one" })).files)).toEqual([
    "a.txt",
    "new/n.txt",
    "old/gone.txt",
  ]);
  expect((await project.out("apply", "one")).result).toBe("nothing");

  await project.main.apply({ request: { verb: "undo", thread: "applied-one" } });
  expect(project.read("a.txt")).toBe(edited({ 15: "mine", 28: "two" }));
  expect([project.exists("new"), project.exists("empty"), project.read("old/gone.txt")]).toEqual([
    false,
    false,
    "gone\n",
  ]);
  await project.out("apply", "one");
  expect(project.read("a.txt")).toBe(edited({ 2: "one", 15: "mine", 28: "two" }));
});

test("a second apply brings only what is new, whatever became of the first", async () => {
  const project = await aRepository();
  const work = await project.worktree(
    "work",
    "sed -i 's/^line 2$/first/; s/^line 10$/tweak me/; s/^line 20$/regret/' a.txt",
  );
  await project.out("apply", "work");
  await project.person("sed -i 's/tweak me/tweaked/' a.txt");
  await work.turn("sed -i 's/first/second/; s/regret/line 20/' a.txt");
  expect((await project.out("apply", "work")).turn?.number).toBe(2);
  expect(project.read("a.txt")).toBe(edited({ 2: "second", 10: "tweaked" }));
});

test("only the worktree's own work is applied, wherever either side has gone since", async () => {
  const project = await aRepository({ "far/f.txt": "f\n", "word.txt": "word\n" });
  await project.person(`git config filter.up.smudge 'tr a-z A-Z'; git config filter.up.clean 'tr A-Z a-z'; echo 'word.txt filter=up' > .gitattributes
    git add .; git commit -qm filter; git branch older; echo b > base.txt; git add .; git commit -qm base; rm word.txt; git checkout -q .`);
  const work = await project.worktree("work", "git sparse-checkout set near; echo MORE >> word.txt");
  await project.person("git switch -q older");
  expect(paths((await project.main.planWorktree({ way: "apply" })).files)).toEqual(["word.txt"]);
  expect(paths((await project.main.planWorktree({ way: "merge" })).files)).toEqual(["base.txt", "word.txt"]);

  await project.person("git switch -q main; sed -i 's/^line 2$/first/' a.txt; git commit -qam first");
  await work.turn("git merge -q main");
  await project.person("sed -i 's/^first$/second/' a.txt");
  expect((await project.out("apply", "work")).turn?.written).toEqual(["word.txt"]);
  expect(project.read("word.txt")).toBe("WORD\nMORE\n");
});

test("conflicts are shown and nothing is written, and a stale plan is refused", async () => {
  const project = await aRepository({ "b.txt": "b\n" });
  const work = await project.worktree(
    "work",
    "sed -i 's/^line 2$/theirs/' a.txt; rm b.txt; echo t > both; echo c > clear; mkdir d; echo f > d/f; echo KEY=theirs > .env",
  );
  await project.person(
    "sed -i 's/^line 2$/ours/' a.txt; echo more >> b.txt; echo o > both; echo file > d; echo KEY=ours > .env",
  );
  const refused = await project.out("apply", "work", { preview: true });
  expect([refused.result, project.exists("clear")]).toEqual(["refused", false]);
  expect(paths(refused.plan.conflicts)).toEqual([".env", "a.txt", "b.txt", "both", "d/f"]);
  expect(refused.plan.conflicts[1]?.theirs?.[0]?.lines.map(({ text }) => text)).toEqual(["line 2", "theirs"]);
  expect(JSON.stringify(refused)).not.toContain("KEY=");

  for (const change of [
    () => work.sh("echo d > clear"),
    () => project.person("git commit -q --allow-empty -m moved"),
  ]) {
    const plan = await project.main.planWorktree({ way: "apply", partial: true });
    await change();
    await expect(project.main.applyWorktree(plan)).rejects.toMatchObject({ code: "stale" });
  }
  declareUnsaved(places(project.data), [project.path("clear")]);
  expect((await project.out("apply", "work", { partial: true })).result).toBe("refused");
  declareUnsaved(places(project.data), []);
  expect((await project.out("apply", "work", { partial: true })).result).toBe("partial");
  expect([project.read("clear"), project.read("a.txt"), project.read("d")]).toEqual([
    "d\n",
    edited({ 2: "ours" }),
    "file\n",
  ]);
});

test("bytes, modes, links, kinds and line ends arrive exactly", async () => {
  const crlf = (text: string) => text.replaceAll("\n", "\r\n");
  const project = await aRepository({
    ".gitattributes": "auto.txt text=auto\ndos.txt text eol=crlf\n",
    "auto.txt": crlf(numbered(30)),
    "dos.txt": crlf(numbered(30)),
    "run.sh": "run\n",
    "private.txt": "p\n",
    "was-file": "f\n",
    "was-folder/inner": "i\n",
    "image.bin": Buffer.of(0, 1, 2),
  });
  await project.person("chmod 600 private.txt; sed -i 's/line 20/ours/' auto.txt dos.txt");
  await project.worktree(
    "work",
    `sed -i 's/line 5\\b/theirs/' auto.txt dos.txt; chmod +x run.sh; echo q >> private.txt; ln -s run.sh link
     printf '\\0\\377' > image.bin; printf 'caf\\351' > "$(printf 'n${ODD_LETTER} -x')"; echo KEY=1 > .env; chmod 600 .env
     rm -r was-file was-folder; mkdir was-file; echo i > was-file/inner; echo f > was-folder`,
  );
  const before = await project.person("find . -path ./.git -prune -o -printf '%p %y %m %s\\n' | sort");
  expect((await project.out("apply", "work")).result).toBe("done");
  for (const name of ["auto.txt", "dos.txt"])
    expect(project.read(name)).toBe(crlf(edited({ 5: "theirs", 20: "ours" })));
  const modes = ["run.sh", "private.txt", ".env"].map((name) => statSync(project.path(name)).mode & 0o777);
  expect(modes).toEqual([0o755, 0o600, 0o600]);
  expect([readlinkSync(project.path("link")), project.bytes("image.bin")]).toEqual([
    "run.sh",
    Buffer.of(0, 255),
  ]);
  expect(
    await project.person(
      `cat "$(printf 'n${ODD_LETTER} -x')" | od -An -tx1; cat was-file/inner was-folder .env`,
    ),
  ).toBe(" 63 61 66 e9\ni\nf\nKEY=1\n");
  await project.main.apply({ request: { verb: "undo" } });
  expect(await project.person("find . -path ./.git -prune -o -printf '%p %y %m %s\\n' | sort")).toBe(before);
});

test("a fork has the commit, files and turns of its moment, and comes home on top of what it began with", async () => {
  const project = await aRepository();
  const here = await project.at(project.root, "agent");
  await project.person("echo draft > notes.txt; echo KEY=1 > .env");
  const first = await project.person("git rev-parse HEAD");
  await here.turn("sed -i 's/^line 2$/one/' a.txt; echo b > b.txt", "The first");
  await here.turn("sed -i 's/^line 20$/two/' a.txt; echo c > c.txt; git add c.txt; git commit -qm later");

  const made = await project.main.forkWorktree({ turn: 1 });
  const fork = await project.at(made.root, made.thread);
  expect([made.thread, made.branch, made.commit]).toEqual(["agent.2", "agent.2", first.trim()]);
  expect(await fork.sh("cat a.txt notes.txt .env; ls")).toBe(
    `${edited({ 2: "one" })}draft\nKEY=1\na.txt\nb.txt\nnotes.txt\n`,
  );
  expect(paths((await fork.workspace.diff()).files)).toEqual(["a.txt", "b.txt"]);
  expect((await fork.workspace.takeNotice({ thread: made.id })).text).toContain("The first");

  await fork.turn("sed -i 's/^one$/better/' a.txt");
  await project.person("echo more >> notes.txt");
  await project.out("apply", "agent.2");
  expect([project.read("a.txt"), project.read("notes.txt")]).toEqual([
    edited({ 2: "better", 20: "two" }),
    "draft\nmore\n",
  ]);

  // The inherited turn is the fork's work too, so it comes back with it.
  await project.main.apply({ request: { verb: "undo" } });
  await project.main.apply({ request: { verb: "undo", thread: "agent", turn: 1 } });
  await project.out("apply", "agent.2");
  expect([project.read("a.txt"), project.read("b.txt")]).toEqual([edited({ 2: "better", 20: "two" }), "b\n"]);

  await fork.workspace.apply({ request: { verb: "rewind", turn: 1 } });
  expect([fork.read("a.txt"), project.read("b.txt")]).toEqual([numbered(30), "b\n"]);
});
