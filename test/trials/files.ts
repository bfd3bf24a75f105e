import { hash } from "node:crypto";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import type { Dice } from "./run.ts";

type File = { bytes: Buffer; mode: number } | { target: string };

/** A project's files and links by their paths. It has no empty folder. */
export type Files = ReadonlyMap<string, File>;

/** It has a second name outside the project, so it is written in place. */
export const HARD_LINKED = "linked.txt";
/** Each turn makes a folder of this file, or a file of this folder. */
export const CHANGES_KIND = "shape";

const file = (content: string | Buffer, mode = 0o644) => ({ bytes: Buffer.from(content), mode });
const text = (random: Dice, lines: number) =>
  Array.from({ length: lines }, () => `${random.bytes(12).toString("hex")}\n`).join("");

/** One file of every kind, and a few more. */
export function firstFiles(random: Dice): Files {
  return new Map<string, File>([
    ["shared.txt", file(text(random, 30))],
    ["src/edited.txt", file(text(random, 10 + random.below(400)))],
    ["src/gone-0/deep/a.txt", file(text(random, 5), 0o600)],
    ["moved-0.txt", file(text(random, 20))],
    ["tool.sh", file("true\n")],
    ["image.bin", file(Buffer.concat([Buffer.of(0), random.bytes(random.below(20_000))]))],
    [".env", file(`KEY=${text(random, 1)}`, 0o600)],
    ["link", { target: "moved-0.txt" }],
    [HARD_LINKED, file(text(random, 1 + random.below(300)))],
    [CHANGES_KIND, file(text(random, 2))],
    ["untouched.txt", file(text(random, 3))],
  ]);
}

/** What turn `n` makes of them: a change of every kind. */
export function afterTurn(before: Files, n: number, random: Dice): Files {
  const files = new Map(before);
  const edit = (path: string, at: number) => {
    const { bytes } = before.get(path) as { bytes: Buffer };
    const lines = bytes.toString().split(/(?<=\n)/);
    files.set(path, file(lines.toSpliced(at, 1, text(random, 1 + random.below(3))).join("")));
  };
  edit("shared.txt", 8 * n);
  edit("src/edited.txt", random.below(10));
  for (const path of [
    `src/gone-${n - 1}/deep/a.txt`,
    `moved-${n - 1}.txt`,
    CHANGES_KIND,
    `${CHANGES_KIND}/in.txt`,
  ])
    files.delete(path);
  return files
    .set(`src/gone-${n}/deep/a.txt`, file(text(random, 5)))
    .set(`moved-${n}.txt`, before.get(`moved-${n - 1}.txt`)!)
    .set("tool.sh", file("true\n", n % 2 ? 0o755 : 0o700))
    .set("image.bin", file(Buffer.concat([Buffer.of(0), random.bytes(random.below(20_000))])))
    .set(".env", file(`KEY=${text(random, 1)}`, 0o600))
    .set("link", { target: `moved-${n}.txt` })
    .set(HARD_LINKED, file(text(random, 1 + random.below(300))))
    .set(n % 2 ? `${CHANGES_KIND}/in.txt` : CHANGES_KIND, file(text(random, 2)));
}

/** With a person's work: a new file, and a first line in a file that every turn edits. */
export function withPersonsWork(files: Files): Files {
  const { bytes } = files.get("shared.txt") as { bytes: Buffer };
  return new Map(files).set("shared.txt", file(`mine\n${bytes.toString()}`)).set("mine.txt", file("mine\n"));
}

/** Changes the disk from one to the other. */
export function lay(root: string, from: Files, to: Files) {
  for (const [path, old] of from) {
    if (to.has(path) && ("bytes" in old || to.get(path) === old)) continue;
    fs.rmSync(join(root, path));
    for (let up = dirname(path); up !== "." && fs.readdirSync(join(root, up)).length === 0; up = dirname(up))
      fs.rmdirSync(join(root, up));
  }
  for (const [path, wanted] of to) {
    if (from.get(path) === wanted) continue;
    const place = join(root, path);
    fs.mkdirSync(dirname(place), { recursive: true });
    if ("target" in wanted) fs.symlinkSync(wanted.target, place);
    else {
      fs.writeFileSync(place, wanted.bytes);
      fs.chmodSync(place, wanted.mode);
    }
  }
}

/** For each path, words that are equal only if what is there is. */
export type Picture = Record<string, string>;

const describe = (each: File) =>
  "target" in each
    ? `-> ${each.target}`
    : `${each.mode.toString(8)} ${hash("sha256", each.bytes).slice(0, 12)}`;

export function pictureOf(files: Files): Picture {
  const picture: Picture = {};
  for (const [path, each] of files) {
    picture[path] = describe(each);
    for (let up = dirname(path); up !== "."; up = dirname(up)) picture[up] = "folder 755";
  }
  return picture;
}

export function onDisk(root: string): Picture {
  const paths = fs.readdirSync(root, { recursive: true, encoding: "utf8" });
  const entries = paths
    .filter((path) => !/^\.git(\/|$)/.test(path))
    .map((path) => {
      const [place, stats] = [join(root, path), fs.lstatSync(join(root, path))];
      const mode = stats.mode & 0o777;
      if (stats.isDirectory()) return [path, `folder ${mode.toString(8)}`];
      return [
        path,
        describe(stats.isFile() ? file(fs.readFileSync(place), mode) : { target: fs.readlinkSync(place) }),
      ];
    });
  return Object.fromEntries(entries);
}
