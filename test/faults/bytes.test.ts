import { lstatSync, readdirSync, readFileSync, readlinkSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { aProject, numbered, type Project } from "../support/project.ts";

/** Every name, kind, mode and byte in the workspace. */
function snapshot(project: Project, folder = Buffer.from(project.root)): string[] {
  return readdirSync(folder, "buffer")
    .filter((name) => name.toString() !== ".git")
    .flatMap((name) => {
      const path = Buffer.concat([folder, Buffer.from("/"), name]);
      const stats = lstatSync(path);
      const content = stats.isFile()
        ? readFileSync(path, "latin1")
        : stats.isSymbolicLink()
          ? readlinkSync(path)
          : "";
      return [
        `${path.toString("latin1")} ${stats.mode.toString(8)} ${content}`,
        ...(stats.isDirectory() ? snapshot(project, path) : []),
      ];
    });
}

/** Runs a turn, and checks that undo and redo each give the exact tree back. */
async function roundTrip(project: Project, script: string) {
  const before = snapshot(project);
  await project.turn(script);
  const after = snapshot(project);
  expect(after).not.toEqual(before);
  await project.keepundo("undo --yes");
  expect(snapshot(project)).toEqual(before);
  await project.keepundo("redo --yes");
  expect(snapshot(project)).toEqual(after);
  await project.keepundo("undo --all --yes");
  expect(snapshot(project)).toEqual(before);
  await project.keepundo("redo --yes");
  await project.keepundo("restore 1 --yes");
  expect(snapshot(project)).toEqual(before);
  await project.keepundo("redo --yes");
  expect(snapshot(project)).toEqual(after);
}

const ENCODINGS: Record<string, (text: string) => Buffer> = {
  CRLF: (text) => Buffer.from(text.replaceAll("\n", "\r\n")),
  "mixed line ends": (text) => Buffer.from(text.replace(/([357])\n/g, "$1\r\n")),
  "no final newline": (text) => Buffer.from(text.trimEnd()),
  BOM: (text) => Buffer.from(`\ufeff${text}`),
  "UTF-16": (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
  "big-endian UTF-16": (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
  "Latin-1": (text) => Buffer.from(text, "latin1"),
};

test.each(Object.entries(ENCODINGS))(
  "%s comes back exactly, by hunk and by file, and reads well",
  async (_, encode) => {
    const project = await aProject({ "a.txt": encode(numbered(20)) }, { git: true });
    await project.person(
      "git config core.autocrlf true; git config filter.loud.clean 'tr a-z A-Z'; echo '* text=auto filter=loud' > .git/info/attributes",
    );
    await project.keepundo("turn start -t agent");
    project.write("a.txt", encode(numbered(20).replace("line 2\n", "café\n").replace("line 20", "end")));
    await project.keepundo("turn end");

    const [{ hunks, blocks }] = (await project.json("diff")).files;
    expect(blocks[0].lines).toContainEqual(expect.objectContaining({ sign: "+", text: "café" }));
    expect((await project.keepundo("diff")).stdout).toContain("+end");
    await project.keepundo(`undo --hunk ${hunks[0].id} --yes`);
    expect(project.bytes("a.txt")).toEqual(encode(numbered(20).replace("line 20", "end")));
    await project.keepundo("undo a.txt --yes");
    expect(project.bytes("a.txt")).toEqual(encode(numbered(20)));
  },
);

test("lines added after a last line that had no line end are never joined to it", async () => {
  const project = await aProject({ "a.txt": "one\ntwo" });
  await project.turn("printf '\\nthree\\n' >> a.txt");
  await project.person("echo mine >> a.txt");
  expect((await project.attempt("undo --yes")).code).toBe(3);
  await project.keepundo("undo --yes --close-calls");
  expect(project.read("a.txt")).toBe("one\ntwo\nmine\n");
});

const NAMES = [
  "a b.txt",
  "-rf",
  "*.[ch]",
  "日本語.txt",
  "cafe\u0301.txt",
  'quote"\\',
  "new\nline",
  "\u001b[31mred",
  "😀",
];

test("odd names are each restored", async () => {
  const project = await aProject(Object.fromEntries(NAMES.map((name) => [name, `${name}\n`])));
  await roundTrip(project, 'for name in ./*; do echo more >> "$name"; done; rm ./-rf');
  await project.keepundo(["undo", "--yes", "--", "*.[ch]", "-rf"]);
  expect((await project.pending()).sort()).toEqual(
    NAMES.filter((name) => name !== "*.[ch]" && name !== "-rf").sort(),
  );
  expect((await project.keepundo("log")).stdout).not.toContain("\u001b");
});

test.runIf(process.platform === "linux")("names that are not UTF-8 are restored", async () => {
  const project = await aProject();
  await project.person(
    `mkdir "$(printf 'd\\351')"; echo one > "$(printf 'd\\351/f\\377')"; echo one > "$(printf 'g\\376')"`,
  );
  await roundTrip(project, "rm -r d*; for name in g*; do echo two >> $name; ln -s $name link; done");
});

test.each([
  ["a move into a new folder", "mkdir -p deep/er; mv a.txt deep/er/b.txt"],
  ["a rename that changes only case", "mv a.txt A.txt"],
  ["a folder that is renamed", "mv dir other"],
  ["a file that becomes a folder", "rm a.txt; mkdir -p a.txt/in; echo x > a.txt/in/x"],
  ["a folder that becomes a file", "rm -r dir; echo x > dir"],
  ["a file that becomes a link", "rm a.txt; ln -s dir/b.txt a.txt"],
  ["a link that changes its target", "ln -sfn dir link"],
  ["an edit to a 0600 file", "echo more >> private"],
  ["an exec bit", "chmod +x a.txt"],
  ["a folder's mode", "chmod 700 dir"],
  ["a filled empty file and a removed empty folder", "echo x > empty; rmdir hollow"],
  ["a new empty file and folder", "touch fresh; mkdir -p made/inner"],
  ["an emptied file", ": > a.txt"],
  ["a binary file", "printf 'a\\0b' > a.txt; printf '\\0\\1' >> image.bin"],
  [
    "sed -i, a heredoc and rm",
    "sed -i.bak s/line/LINE/ a.txt; cat > new.txt <<EOF\nhello\nEOF\nrm dir/b.txt",
  ],
])("%s is undone and redone exactly", async (_, script) => {
  const project = await aProject({
    "a.txt": numbered(5),
    "dir/b.txt": "b\n",
    "dir/sub/c.txt": "c\n",
    empty: "",
    "image.bin": "\0\0",
  });
  await project.person(
    "mkdir hollow; echo secret > private; chmod 600 private; chmod 750 dir; ln -s a.txt link",
  );
  await roundTrip(project, script);
});

test("a rename is listed and undone as one thing, with its edit", async () => {
  const project = await aProject({ "old.txt": numbered(10) });
  await project.turn("mv old.txt new.txt; echo more >> new.txt");
  expect((await project.json("diff")).files).toMatchObject([
    { path: "new.txt", oldPath: "old.txt", added: 1, removed: 0 },
  ]);
  await project.keepundo("undo new.txt --yes");
  expect([project.read("old.txt"), project.exists("new.txt")]).toEqual([numbered(10), false]);
});

test("half of a rename is never undone", async () => {
  const project = await aProject({ "old.txt": numbered(10), "other.txt": "" });
  await project.turn("mv old.txt new.txt; echo theirs >> new.txt; echo x > other.txt");
  await project.person("perl -pi -e 's/theirs/mine/' new.txt");
  expect((await project.attempt("undo --yes --partial")).code).toBe(3);
  expect([project.exists("old.txt"), project.exists("new.txt"), project.read("other.txt")]).toEqual([
    false,
    true,
    "",
  ]);
});

test("a folder replaced by a link that leaves the workspace is restored, and nothing is written outside", async () => {
  const project = await aProject({ "dir/b.txt": "b\n", "../outside/b.txt": "outside\n" });
  await roundTrip(project, "rm -r dir; ln -s ../outside dir");
  const { code, stdout } = await project.attempt("undo dir/b.txt --yes");
  expect([code, stdout]).toEqual([3, expect.stringContaining("dir is no longer a folder")]);
  expect([readdirSync(project.path("../outside")), project.read("../outside/b.txt")]).toEqual([
    ["b.txt"],
    "outside\n",
  ]);
});

test("a hard-linked file keeps its link", async () => {
  const project = await aProject({ "a.txt": "one\n" });
  await project.person("ln a.txt b.txt; ln a.txt ../c.txt");
  await roundTrip(project, "echo two >> a.txt");
  expect(statSync(project.path("a.txt")).nlink).toBe(3);
});

test("a same-size edit with its mtime put back is seen", async () => {
  const project = await aProject({ "a.txt": "one\n" });
  await project.person("touch -t 202001010000 a.txt; sleep 0.1");
  await project.turn("echo two > a.txt; touch -t 202001010000 a.txt");
  expect(await project.pending()).toEqual(["a.txt"]);
});

test("the other 99 files keep their mtime and inode", async () => {
  const names = Array.from({ length: 100 }, (_, index) => `${index}.txt`);
  const project = await aProject(Object.fromEntries(names.map((name) => [name, name])));
  const stamps = () =>
    names
      .slice(1)
      .map((name) => statSync(project.path(name)))
      .map(({ ino, mtimeMs }) => [ino, mtimeMs]);
  const before = stamps();
  await roundTrip(project, "echo more >> 0.txt");
  expect(stamps()).toEqual(before);
});

test("the piped diff is a patch that git applies", async () => {
  const files = {
    ...Object.fromEntries(NAMES.map((name) => [name, "one\n"])),
    "old.txt": numbered(9),
    bin: "\0a",
    gone: "x",
    kind: "x\n",
  };
  const project = await aProject(
    { ...files, "wide.txt": ENCODINGS["UTF-16"]!("one\n"), "long.txt": numbered(40) },
    { git: true },
  );
  const before = snapshot(project);
  await project.turn(`for name in ./a\\ b.txt ./-rf ./q* ./n* ./日本語.txt; do printf two >> "$name"; done
    mv old.txt moved.txt; echo more >> moved.txt; head -c 500 /dev/urandom >> bin; rm gone; touch empty; chmod +x ./-rf
    ln -sf long.txt kind; printf 'x\\0' >> wide.txt; perl -pi -e 's/^line (3|9|10|30)$/x/' long.txt`);
  const after = snapshot(project);
  writeFileSync(join(project.base, "patch"), (await project.keepundo("diff")).bytes);
  await project.person("git checkout -q .; git clean -fdq");
  expect(snapshot(project)).toEqual(before);
  await project.person("git apply ../patch");
  expect(snapshot(project)).toEqual(after);
});

test("a move onto another file is undone as one thing", async () => {
  const project = await aProject({ a: "mine\n", b: "old\n" });
  await project.turn("mv a b");
  await project.keepundo("undo b --yes");
  expect([project.read("a"), project.read("b")]).toEqual(["mine\n", "old\n"]);
});

test("a turn that only changed a folder's mode is the latest to undo", async () => {
  const project = await aProject();
  await project.turn("mkdir -m 755 dir; echo 1 > dir/a");
  await project.turn("chmod 700 dir");
  await project.keepundo("undo --yes");
  expect([statSync(project.path("dir")).mode & 0o777, project.exists("dir/a")]).toEqual([0o755, true]);
});

test.runIf(process.platform === "linux")("a file keeps its extended attributes and its ACL", async () => {
  // The owner may read and write; user 1234, the group and the mask may read; others nothing.
  const acl = "0200000001000600ffffffff02000400d204000004000400ffffffff10000400ffffffff20000000ffffffff";
  const project = await aProject({ "a.txt": "a\n", "b.txt": "b\n", "../acl": Buffer.from(acl, "hex") });
  await project.person(`cc -o ../attribute '${join(import.meta.dirname, "attribute.c")}'
    echo red | ../attribute a.txt user.tag set; ../attribute b.txt system.posix_acl_access set < ../acl`);
  await project.turn("echo more | tee -a a.txt b.txt");
  await project.keepundo("undo --yes");
  expect(["a.txt", "b.txt"].map(project.read)).toEqual(["a\n", "b\n"]);
  const get = async (...words: string[]) => (await project.exec("../attribute", [...words, "get"])).bytes;
  expect((await get("a.txt", "user.tag")).toString()).toBe("red\n");
  expect((await get("b.txt", "system.posix_acl_access")).toString("hex")).toBe(acl);
});
