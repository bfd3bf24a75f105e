import { grouped } from "../../grouped.ts";
import { encodingOf, kindOf } from "../../history/content.ts";
import type { Draft, DraftWrite } from "../../history/draft.ts";
import { changesIn, editsMovedBy, type History } from "../../history/history.ts";
import { markOf } from "../../history/mark.ts";
import { parentOf } from "../../history/path.ts";
import { contentKey, type Version } from "../../history/version.ts";
import type { Content } from "../../ledger/ledger.ts";
import { readable } from "../../ledger/text.ts";
import { grammarOf } from "../../syntax/languages.ts";
import type { Files } from "../../syntax/uses/modules.ts";
import { hasLongLines } from "../../syntax/uses/patterns.ts";
import type { Undoing } from "../../syntax/uses/suspects.ts";
import type { Core } from "../core/core.ts";
import { secretTest } from "../core/stored-text.ts";
import { contentIn, versionAsOf, versionOf } from "../core/versions.ts";

/** A larger file is taken to be generated. */
const MAX_FILE_BYTES = 512 * 1024;
/** Of the files that have changed since the undone work, the most that are searched. */
const MAX_CHANGED = 500;

/** The workspace before and after a draft, as the search for uses sees it. `onLimit` hears if files are left out. */
export function undoingOf(core: Core, draft: Draft, onLimit: () => void): Undoing {
  const { tree, history } = core;
  const writes = new Map(draft.files.flatMap(({ path, write }) => (write ? [[path, write] as const] : [])));
  const writtenIn = grouped(writes.keys(), parentOf);
  const isSecret = secretTest(core);
  const storedText = (path: string, version: Version, content?: Content): string | undefined => {
    core.rightOfWay.giveWay();
    const isReadable = version.kind === "file" && version.size <= MAX_FILE_BYTES && !isSecret(path);
    return isReadable ? textIn(content ?? contentIn(core, version)) : undefined;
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
      core.rightOfWay.giveWay();
      const { target, contents } = writes.get(path) ?? {};
      if (!target) return before.textOf(path);
      const isReadable =
        target.kind === "new-file" && target.bytes.length <= MAX_FILE_BYTES && !isSecret(path);
      return isReadable && contents ? textIn(contents.after) : undefined;
    }),
  };
  const files = [...writes].filter(([, { contents }]) => contents);
  const start = startOf(core, draft);
  let changed: string[] | undefined;
  return {
    before,
    after,
    written: new Set(files.map(([path]) => path)),
    moved: new Map(files.flatMap(([path, write]) => (isArrival(write) ? [[path, write.partner]] : []))),
    merged: new Set(files.flatMap(([path, { closeCall }]) => (closeCall ? path : []))),
    originalOf(path) {
      const [original, target] = [versionAsOf(core, path, start.turn), writes.get(path)?.target];
      const isBack =
        target?.kind === "new-file" && contentKey(versionOf(core, target)) === contentKey(original);
      return isBack ? after.textOf(path) : storedText(path, original);
    },
    changedSince: () => (changed ??= changedSince(history, start.turnBefore, onLimit)),
  };
}

/** When the first undone turn began, and the one before it, which may have written the test or the call first. */
function startOf({ ledgers, history }: Core, { files }: Draft): { turn: number; turnBefore: number } {
  const start = { turn: history.seq, turnBefore: history.seq };
  for (const [path, id] of files.flatMap(editsMovedBy)) {
    // The piece of a hunk that this plan parts is not in the ledger yet.
    const { edits } = ledgers.of(path);
    const edit = edits.get(id) ?? [...edits.values()].find((whole) => id.startsWith(`${whole.id}/`));
    if (!edit) continue;
    const author = ledgers.authorOf(edit);
    const [turn] = author.kind === "agent" ? author.turns : [];
    const began = turn?.entry.seq ?? markOf(edit).origin.seq - 1;
    start.turn = Math.min(start.turn, began);
    start.turnBefore = Math.min(start.turnBefore, turn?.thread.turns[turn.number - 2]?.entry.seq ?? began);
  }
  return start;
}

/** The code that has changed, the latest first. */
function changedSince({ changers }: History, moment: number, onLimit: () => void): string[] {
  const paths = new Set<string>();
  for (let at = changers.length - 1, entry; (entry = changers[at]) && entry.seq > moment; at--)
    for (const { path } of changesIn(entry)) {
      if (paths.has(path) || !grammarOf(path)) continue;
      if (paths.size === MAX_CHANGED) {
        onLimit();
        return [...paths];
      }
      paths.add(path);
    }
  return [...paths];
}

function isArrival(write: DraftWrite): write is DraftWrite & { partner: string } {
  return write.before.kind === "absent" && write.partner !== undefined;
}

function isFile({ kind }: { kind: string }): boolean {
  return kind === "file" || kind === "new-file" || kind === "link";
}

function textIn(content: Content): string | undefined {
  if (kindOf(content) !== "text") return undefined;
  const text = readable(content.lines.join(""), encodingOf(content))
    .replace(/^\ufeff/, "")
    .replaceAll("\r\n", "\n");
  return hasLongLines(text) ? undefined : text;
}

function remembered<T>(compute: (path: string) => T): (path: string) => T {
  const known = new Map<string, T>();
  return (path) => (known.has(path) ? known : known.set(path, compute(path))).get(path) as T;
}
