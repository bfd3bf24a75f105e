// Tools that create, move, delete or send files.
import { baseName } from "../paths.ts";
import type { Arguments } from "../shell/arguments.ts";
import { ask, blocked, SAFE } from "../verdict.ts";
import { assignmentsIn, EVERY_FILE } from "../words.ts";
import {
  all,
  anOperand,
  both,
  type ProgramCall,
  has,
  lastOperand,
  operands,
  operandsFrom,
  type Select,
  type Table,
  table,
  valuesOf,
  when,
} from "./rule.ts";
import { readAsWindowsIfLike } from "./windows/programs.ts";

const TARGET = "-t --target-directory";
const CURL_SENDS = "-d --data --data-binary --data-urlencode --json -F --form -H --header";
const sources: Select = (args) => (args.has(TARGET) ? args.operands : args.operands.slice(0, -1));
const mirrored: Select = (args) => lastOperand(args).map((folder) => `${folder}/${EVERY_FILE}`);

export const FILES: Table = table({
  rm: { verdict: ask("deletes files"), erases: operands, follow: readAsWindowsIfLike },
  "rimraf trash trash-put srm unlink": { verdict: ask("deletes files"), erases: operands },
  "shred wipe": { valued: "-n --iterations -s --size", verdict: ask("destroys files"), erases: operands },
  truncate: { valued: "-s --size -r --reference", verdict: ask("cuts files short"), erases: operands },
  mkdir: { verdict: ask("creates folders") },
  touch: {
    valued: "-d --date -r --reference -t",
    verdict: ask("creates or touches files"),
    writes: operands,
    keepsContent: true,
  },
  "tee sponge": {
    cases: [[(args) => args.operands.every((word) => /^\/dev\/(null|stderr|stdout)$/.test(word)), SAFE]],
    verdict: ask("writes files"),
    writes: operands,
    follow: (call) => call.input,
  },
  "cp install scp": {
    valued: `${TARGET} -m -o -g`,
    verdict: ask("copies files"),
    reads: sources,
    follow: place,
  },
  ln: { valued: TARGET, verdict: ask("creates links"), follow: place },
  mv: { valued: TARGET, verdict: ask("moves files"), erases: sources, follow: place },
  rsync: {
    valued: "-e --rsh --exclude --include -f --filter",
    verdict: ask("copies files"),
    reads: sources,
    erases: all(when(has("--remove-source-files"), sources), when(mirrorsOverFolder, mirrored)),
    follow: place,
  },
  dd: { verdict: ask("copies raw data"), reads: assigned("if"), writes: assigned("of") },
  "chmod chown chgrp": {
    cases: [
      [
        both(has("-R --recursive"), anOperand(/^\/\*?$/)),
        blocked("changes the rights of every file on the system"),
      ],
    ],
    verdict: ask("changes who may use files"),
    writes: operandsFrom(1),
    keepsContent: true,
  },
  "patch apply_patch applypatch": { verdict: ask("edits files"), follow: patch },
  curl: {
    valued: `-o --output -T --upload-file -X ${CURL_SENDS}`,
    verdict: ask("uses the network"),
    reads: all(valuesOf("-T --upload-file"), (args) =>
      args.values(CURL_SENDS).flatMap((value) => /^(?:[\w-]+=?)?@([^;]+)/.exec(value)?.[1] ?? []),
    ),
    writes: valuesOf("-o --output"),
  },
  wget: {
    valued: "-O --output-document --post-file --body-file",
    verdict: ask("uses the network"),
    reads: valuesOf("--post-file --body-file"),
    writes: valuesOf("-O --output-document"),
  },
});

/** The values of operands such as `of=FILE`. */
function assigned(name: string): Select {
  return (args) => assignmentsIn(args.operands).flatMap(([key, value]) => (key === name ? [value] : []));
}

/** Without the slash, rsync makes a folder inside the target, and deletes only there. */
function mirrorsOverFolder(args: Arguments): boolean {
  const deletes = args.options.some((option) => option.startsWith("--del"));
  return deletes && !args.has("-n --dry-run") && sources(args).some((source) => /(^|\/)\.$|\/$/.test(source));
}

/** Writes the target, or the sources' names inside it if it is a folder. */
function place({ args, paths, cwd, write }: ProgramCall): void {
  const [target] = args.has(TARGET) ? args.values(TARGET) : lastOperand(args);
  if (target === undefined) return;
  const isFolder =
    args.has(TARGET) || target.endsWith("/") || paths.list(paths.real(target, cwd())) !== undefined;
  if (!isFolder) return write(target);
  for (const source of sources(args)) write(`${target}/${baseName(source)}`);
}

/** The files that a patch names, when the patch is part of the line. */
export function patch({ args, input = "", write }: ProgramCall): void {
  const header = /^(?:\*\*\* (?:(?:Add|Update|Delete) File|Move to): |\+\+\+ (?:b\/)?|--- a\/)([^\t\r\n]+)/gm;
  for (const [, file = ""] of [input, ...args.operands].join("\n").matchAll(header)) write(file);
}
