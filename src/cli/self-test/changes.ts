import {
  appendFileSync,
  chmodSync,
  linkSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { dirname } from "node:path";

/** Gives the place of a path in the folder that one change has to itself. */
export type At = (path: string) => string;

/** A change that is easy to get wrong. */
export interface AwkwardChange {
  name: string;
  before: (at: At) => void;
  agent: (at: At) => void;
  /** Comes after the agent's turn, and must outlast its undo. */
  person?: (at: At) => void;
  /** A file that is open when the undo begins. One that is open to append to must be left as it is. */
  open?: { path: string; flags: "r" | "a" };
}

const LONG_PATH = `${Array.from({ length: 6 }, (_, level) => `${level}`.padEnd(50, "-folder")).join("/")}/file.txt`;
const ODD_NAMES = ["two words.txt", "-rf", "it's $HOME & %PATH%.txt", "[id].tsx", "日本語🙂.txt"];
const LINES = "one\ntwo\nthree\nfour\nfive\nsix\n";
const LONG_AGO = new Date(2020, 0, 1);

export const CHANGES: AwkwardChange[] = [
  rewrite("CRLF and mixed line ends", "one\r\ntwo\r\nthree\n", "one\r\nTWO\r\nthree\r\n"),
  rewrite("a BOM, and no last line end", "\ufeffone\ntwo", "one\ntwo\nthree\n"),
  rewrite("UTF-16", Buffer.from("\ufeffone\r\n", "utf16le"), Buffer.from("\ufefftwo\r\n", "utf16le")),
  rewrite("Latin-1", Buffer.from("caf\xe9\n", "latin1"), Buffer.from("th\xe9\n", "latin1")),
  rewrite("a binary of 3 MB", Buffer.alloc(3e6, "\0\x01\r\n"), Buffer.alloc(3e6, "\0\x02\n\x1a")),
  rewrite("a secret file", "TOKEN=made-up-value-1\n", "TOKEN=made-up-value-2\n", ".env"),
  rewrite("a path of over 260 characters", "one\n", "two\n", LONG_PATH),
  {
    name: "an edit that keeps the size and the date",
    before: (at) => backdated(at("file"), "one\n"),
    agent: (at) => backdated(at("file"), "two\n"),
  },
  rename("a file renamed only in case", "Button.tsx", "button.tsx"),
  rename("a folder renamed only in case", "Parts", "parts", "/file"),
  rename("a name respelt from NFC to NFD", "caf\u00e9.txt", "cafe\u0301.txt"),
  {
    name: "names with spaces, signs and emoji",
    before: (at) => ODD_NAMES.forEach((name) => put(at(name), "one\n")),
    agent: (at) => ODD_NAMES.forEach((name) => move(at(name), at(`${name}2`))),
  },
  {
    name: "the executable bit",
    before: (at) => put(at("run.sh"), "true\n"),
    agent: (at) => chmodSync(at("run.sh"), 0o755),
  },
  {
    name: "a read-only file that is deleted",
    before: (at) => writeFileSync(at("file"), "one\n", { mode: 0o444 }),
    agent: (at) => rmSync(at("file")),
  },
  {
    name: "a symbolic link that is pointed elsewhere",
    before: (at) => symlinkSync("one", at("link")),
    agent(at) {
      rmSync(at("link"));
      symlinkSync("two", at("link"));
    },
  },
  {
    name: "a file with two hard links",
    before(at) {
      put(at("one"), "one\n");
      linkSync(at("one"), at("two"));
    },
    agent: (at) => appendFileSync(at("one"), "more\n"),
  },
  replace("a file that becomes a folder", "thing", "thing/inner"),
  replace("a folder that becomes a file", "thing/inner", "thing"),
  {
    name: "a deleted tree with an empty folder",
    before(at) {
      put(at("a/b/file"), "one\n");
      mkdirSync(at("a/empty"));
    },
    agent: (at) => rmSync(at("a"), { recursive: true }),
  },
  { ...rewrite("a file that is open for reading", "one\n", "two\n"), open: { path: "file", flags: "r" } },
  {
    ...rewrite("a file that is open for writing is left", "one\n", "two\n"),
    open: { path: "file", flags: "a" },
  },
  {
    ...rewrite("a person's later edit stays", LINES, LINES.replace("two", "the agent's")),
    person: (at) => put(at("file"), readFileSync(at("file"), "utf8").replace("five", "the person's")),
  },
];

function rewrite(name: string, from: string | Buffer, to: string | Buffer, path = "file"): AwkwardChange {
  return { name, before: (at) => put(at(path), from), agent: (at) => put(at(path), to) };
}

function rename(name: string, from: string, to: string, inside = ""): AwkwardChange {
  return { name, before: (at) => put(at(from + inside), "one\n"), agent: (at) => move(at(from), at(to)) };
}

/** Both paths are `thing`, or lie in it. */
function replace(name: string, from: string, to: string): AwkwardChange {
  return {
    name,
    before: (at) => put(at(from), "one\n"),
    agent(at) {
      rmSync(at("thing"), { recursive: true });
      put(at(to), "two\n");
    },
  };
}

function put(file: string, content: string | Buffer): void {
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, content);
}

function backdated(file: string, content: string): void {
  put(file, content);
  utimesSync(file, LONG_AGO, LONG_AGO);
}

/** By way of a third name, since some disks ignore a rename between two spellings of one. */
function move(from: string, to: string): void {
  renameSync(from, `${from}.moving`);
  renameSync(`${from}.moving`, to);
}
