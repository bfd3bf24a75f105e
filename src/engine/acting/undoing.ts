import { grouped } from "../../grouped.ts";
import { authorOf } from "../../history/author.ts";
import { encodingOf, type Joined, joinedOf, textOf } from "../../history/content.ts";
import type { Draft, DraftFile, DraftWrite } from "../../history/draft.ts";
import { changesIn, editsMovedBy, type History } from "../../history/history.ts";
import type { Ledgers } from "../../history/ledgers.ts";
import { type Mark, markOf } from "../../history/mark.ts";
import { parentOf } from "../../history/path.ts";
import { contentKey, type Version } from "../../history/version.ts";
import { readable } from "../../ledger/text.ts";
import { grammarOf } from "../../syntax/languages.ts";
import type { Files } from "../../syntax/uses/modules.ts";
import { hasLongLines } from "../../syntax/uses/patterns.ts";
import type { Undoing } from "../../syntax/uses/suspects.ts";
import type { Core } from "../core/core.ts";
import { secretTest } from "../core/stored-text.ts";
import { versionAsOf, versionOf } from "../core/versions.ts";

/** A larger file is taken to be generated. */
const MAX_FILE_BYTES = 512 * 1024;
/** Of the files that have changed since the undone work, the most that are searched. */
const MAX_CHANGED = 500;
/** The most texts that are in memory for each side. */
const MAX_REMEMBERED = 1000;

/** The workspace before and after a draft, as the search for uses sees it. */
export function undoingOf(core: Core, draft: Draft): Undoing {
  const { tree, history } = core;
  const writes = new Map(draft.files.flatMap(({ path, write }) => (write ? [[path, write] as const] : [])));
  const writtenIn = grouped(writes.keys(), parentOf);
  const isSecret = secretTest(core);
  const storedText = (path: string, version: Version, content?: Joined): string | undefined => {
    core.rightOfWay.giveWay();
    const isReadable = version.kind === "file" && version.size <= MAX_FILE_BYTES && !isSecret(path);
    return isReadable ? textIn(content ?? joinedOf(version, core.ledgers.sources.readBlob)) : undefined;
  };
  const before: Files = {
    isFile: (path) => isFile(tree.versionAt(path)),
    childrenOf: (folder) => tree.childrenOf(folder),
    textOf: remembered((path) => storedText(path, tree.versionAt(path), writes.get(path)?.contents?.before)),
  };
  const after: Files = {
    isFile: (path) => isFile(writes.get(path)?.target ?? tree.versionAt(path)),
    childrenOf: remembered((folder) => {
      const all = new Set([...tree.childrenOf(folder), ...(writtenIn.get(folder) ?? [])]);
      return [...all].filter((path) => writes.get(path)?.target.kind !== "absent");
    }),
    textOf: remembered((path) => {
      const { target, contents } = writes.get(path) ?? {};
      if (!target) return before.textOf(path);
      return contents && storedText(path, versionOf(core, target), contents.after);
    }),
  };
  const files = [...writes].filter(([, { contents }]) => contents);
  const start = startOf(core, draft);
  const isAsOf = (moment: number, path: string): boolean => {
    const target = writes.get(path)?.target;
    return (
      target !== undefined &&
      contentKey(versionOf(core, target)) === contentKey(versionAsOf(core, path, moment))
    );
  };
  return {
    before,
    after,
    written: new Set(files.map(([path]) => path)),
    moved: new Map(files.flatMap(([path, write]) => (isArrival(write) ? [[path, write.partner]] : []))),
    merged: new Set(files.flatMap(([path, { closeCall }]) => (closeCall ? path : []))),
    originalOf: (path) =>
      isAsOf(start.turn, path) ? after.textOf(path) : storedText(path, versionAsOf(core, path, start.turn)),
    recent: recentAmong([...changedSince(history, start.turnBefore), ...writes.keys()], (path) =>
      isAsOf(start.turnBefore, path),
    ),
  };
}

/** When the first undone turn began, and the one before it, which may have written the test or the call first. */
interface Beginning {
  turn: number;
  turnBefore: number;
}

/** A draft's files are looked at once, while their ledgers are at hand. */
const beginnings = new WeakMap<DraftFile, Beginning>();

function startOf(core: Core, { files }: Draft): Beginning {
  const all = files.map((file) => beginningOf(core, file));
  const first = (which: keyof Beginning): number =>
    all.reduce((least, each) => Math.min(least, each[which]), core.history.seq);
  return { turn: first("turn"), turnBefore: first("turnBefore") };
}

export function beginningOf({ ledgers, history }: Core, file: DraftFile): Beginning {
  const known = beginnings.get(file);
  if (known) return known;
  const start = { turn: history.seq, turnBefore: history.seq };
  const origins =
    file.write?.returned?.map((origin) => ({ origin, assignee: undefined })) ?? marksIn(ledgers, file);
  for (const { origin, assignee } of origins) {
    const author = authorOf(history, origin, assignee);
    const [turn] = author.kind === "agent" ? author.turns : [];
    const began = turn?.entry.seq ?? origin.seq - 1;
    start.turn = Math.min(start.turn, began);
    start.turnBefore = Math.min(start.turnBefore, turn?.thread.turns[turn.number - 2]?.entry.seq ?? began);
  }
  beginnings.set(file, start);
  return start;
}

function marksIn(ledgers: Ledgers, file: DraftFile): Mark[] {
  return editsMovedBy(file).flatMap(([path, id]) => {
    // The piece of a hunk that this plan parts is not in the ledger yet.
    const { edits } = ledgers.of(path);
    const edit = edits.get(id) ?? [...edits.values()].find((whole) => id.startsWith(`${whole.id}/`));
    return edit ? markOf(edit) : [];
  });
}

/** The latest first, and each as often as it has changed. */
function* changedSince({ changers }: History, moment: number): Generator<string> {
  for (let at = changers.length - 1, entry; (entry = changers[at]) && entry.seq > moment; at--)
    for (const { path } of changesIn(entry)) yield path;
}

function recentAmong(paths: string[], goesBack: (path: string) => boolean): Undoing["recent"] {
  const recent = [...new Set(paths)].filter((path) => grammarOf(path) && !goesBack(path));
  return { paths: recent.slice(0, MAX_CHANGED), isCut: recent.length > MAX_CHANGED };
}

function isArrival(write: DraftWrite): write is DraftWrite & { partner: string } {
  return write.before.kind === "absent" && write.partner !== undefined;
}

function isFile({ kind }: { kind: string }): boolean {
  return kind === "file" || kind === "new-file" || kind === "link";
}

function textIn(content: Joined): string | undefined {
  if (!content.bytes) return undefined;
  const text = readable(textOf(content), encodingOf(content))
    .replace(/^\ufeff/, "")
    .replaceAll("\r\n", "\n");
  return hasLongLines(text) ? undefined : text;
}

function remembered<T>(compute: (path: string) => T): (path: string) => T {
  const known = new Map<string, T>();
  return (path) => {
    if (known.has(path)) return known.get(path) as T;
    if (known.size === MAX_REMEMBERED) known.clear();
    return known.set(path, compute(path)).get(path) as T;
  };
}
