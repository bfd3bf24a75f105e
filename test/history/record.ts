import { blockedView, leftView } from "../../src/engine/views/reasons.ts";
import { deepStrictEqual } from "node:assert";
import { hash } from "node:crypto";
import { advance, emptyHistory } from "../../src/history/advance.ts";
import { describeAuthor } from "../../src/history/author.ts";
import type { Base } from "../../src/history/commit.ts";
import { bytesOf, contentOf, textOf, type Target } from "../../src/history/content.ts";
import type { Draft } from "../../src/history/draft.ts";
import type { Entry, Recorded } from "../../src/history/entry.ts";
import { fitIntoTree } from "../../src/history/folders.ts";
import { offersIn } from "../../src/history/following/offers.ts";
import { firstHeldAt } from "../../src/history/history.ts";
import { offerKeptTail } from "../../src/history/kept-tail.ts";
import { Ledgers } from "../../src/history/ledgers.ts";
import { Lineage } from "../../src/history/following/lineage.ts";
import { draftKeep } from "../../src/history/marks.ts";
import { draftRedo, findAction } from "../../src/history/redo.ts";
import { cutoffsOf, pinsOf } from "../../src/history/retention/cutoffs.ts";
import { Pruner } from "../../src/history/retention/prune.ts";
import { rehearsed } from "../../src/history/retention/rehearsal.ts";
import { editsOf, scoped } from "../../src/history/scope.ts";
import { reachOf, type Selection } from "../../src/history/select.ts";
import { hunkStanding } from "../../src/history/standing.ts";
import { draftUndo, type UndoOptions } from "../../src/history/undo.ts";
import { ABSENT, contentKey, sameVersion, type Version } from "../../src/history/version.ts";
import { isVisible } from "../../src/ledger/ledger.ts";

/** Paths and their texts. As a change, `undefined` deletes a file. */
export type Files = Record<string, string | undefined>;

type Aim = Partial<Pick<Selection, "paths" | "hunks" | "lines">> &
  UndoOptions & { thread?: string; turns?: number[]; partial?: boolean };

/** A history and its files, with no disk and no store: `src/history/` by itself. */
export function aRecord(first: Files) {
  let history = emptyHistory();
  let journal: Recorded[] = [];
  const blobs = new Map<string, Buffer>();
  const readings = new Map<string, never>();
  const disk = new Map<string, Version>();
  const store = {
    readBlob: ({ blob }: { blob: string }) => blobs.get(blob)!,
    reading: (seq: number, path: string) => readings.get(`${seq} ${path}`),
    saveReading: (seq: number, path: string, reading: object) =>
      void readings.set(`${seq} ${path}`, reading as never),
    moves: (seq: number) => store.reading(seq, "/"),
    saveMoves: (seq: number, moves: object) => store.saveReading(seq, "/", moves),
  };
  let ledgers = new Ledgers(history, store);

  const stored = (bytes: Buffer): Version => {
    blobs.set(hash("sha1", bytes), bytes);
    return { kind: "file", blob: hash("sha1", bytes), size: bytes.length, mode: 0o644 };
  };
  const textsOf = (versions: Map<string, Version>) =>
    Object.fromEntries(
      [...versions].map(([path, version]) => [path, store.readBlob(version as never).toString()]),
    );
  const isFolder = (path: string) => [...disk.keys()].some((each) => each.startsWith(`${path}/`));
  const versionAt = (path: string): Version =>
    disk.get(path) ?? (isFolder(path) ? { kind: "folder", mode: 0o755 } : ABSENT);
  const put = (path: string, version: Version) =>
    version.kind === "file" ? disk.set(path, version) : disk.delete(path);
  const append = (entry: Entry) => {
    journal.push({ ...entry, seq: history.seq + 1, at: 0 });
    advance(history, journal.at(-1)!);
    return history.seq;
  };
  const changed = (files: Files) =>
    Object.entries(files).flatMap(([path, text]) => {
      const [before, after] = [versionAt(path), text === undefined ? ABSENT : stored(Buffer.from(text))];
      put(path, after);
      return sameVersion(before, after) ? [] : { path, before, after };
    });
  const planning = () => ({ ledgers, disk: { versionAt, childrenOf: () => [] } });
  const selectionOf = ({ thread = "agent", turns, paths, hunks, lines }: Aim): Selection => {
    const found = history.threads.get(thread)!;
    return { thread: found, turns: turns?.map((number) => found.turns[number - 1]!), paths, hunks, lines };
  };

  const spared = { returns: 0, keptTails: 0 };
  /** A file that returns to a stored version must come out as its ledger would have it. */
  function agreeing(byLedgers: Draft, draft: Draft) {
    const outline = ({ files, blocked, left }: Draft) => ({
      blocked,
      left,
      files: files.map(({ path, switches, write }) => ({
        path,
        // Pending edits that cancel out are in no hunk, and only a return switches them too.
        switches: draft.wanted && !draft.wanted.turns ? undefined : switches,
        contents: write?.contents && [write.contents.before, write.contents.after].map(textOf),
        rest: write && [write.before, write.closeCall, write.loses, write.remarks, write.partner, write.tied],
      })),
    });
    deepStrictEqual(outline(draft), outline(byLedgers));
    spared.returns += draft.files.filter(({ write }) => write?.returned).length;
    return draft;
  }

  /** Carries a draft out, close calls included, unless it is blocked. */
  function applied(unfitted: Draft, partial = false) {
    const draft = fitIntoTree(planning(), unfitted);
    const writes = draft.files.flatMap(({ write }) => write ?? []);
    const outcome = {
      blocked: draft.blocked.map(blockedView).map(({ path, reason }) => `${path}: ${reason}`),
      left: draft.left.map(leftView).map(({ path, reason }) => `${path}: ${reason}`),
      closeCalls: [...new Set(writes.flatMap(({ closeCall }) => closeCall?.why ?? []))],
      remarks: writes.flatMap(({ remarks = [] }) => remarks),
      loses: writes.flatMap(({ loses = [] }) => loses),
    };
    if ((draft.blocked.length > 0 && !partial) || draft.files.length === 0) return outcome;
    const versionOf = (target: Target) => (target.kind === "new-file" ? stored(target.bytes) : target);
    const files = draft.files
      .filter(({ write }) => !write || write.contents)
      .map(({ write, ...file }) => ({
        ...file,
        write: write && { before: write.before, after: versionOf(write.target) },
      }));
    for (const { path, write } of files) if (write) put(path, write.after);
    append({ kind: "action", ...draft.action, files });
    return outcome;
  }

  changed(first);
  const inGit = new Map(disk);
  const record = {
    /** Every file's text. */
    files: () => textsOf(disk),
    turn(files: Files, thread = "agent") {
      if (!history.threads.has(thread)) append({ kind: "thread", id: thread, name: thread });
      const window = append({ kind: "turn", thread, prompt: "", window: {} });
      append({ kind: "step", cause: { kind: "windows", windows: [window] }, changes: changed(files) });
      append({ kind: "window", window, outcome: "done" });
      append({ kind: "turn-end", thread });
    },
    person: (files: Files) =>
      void append({ kind: "step", cause: { kind: "outside" }, changes: changed(files) }),
    git: (files: Files) =>
      void append({ kind: "step", cause: { kind: "git", what: "checkout" }, changes: changed(files) }),
    planUndo: (aim: Aim = {}) =>
      draftUndo(
        planning(),
        selectionOf(aim),
        { verb: "undo", subject: "", thread: aim.thread ?? "agent" },
        aim,
      ),
    undo(aim: Aim = {}) {
      const action = { verb: "undo", subject: "", thread: aim.thread ?? "agent" } as const;
      // A selection that may leave out some edits has to read them from their ledgers.
      const byLedgers = draftUndo(planning(), { ...selectionOf(aim), only: () => true }, action, aim);
      return applied(agreeing(byLedgers, draftUndo(planning(), selectionOf(aim), action, aim)), aim.partial);
    },
    keep: (aim: Aim = {}) => applied(draftKeep(ledgers, selectionOf(aim))),
    redo(id?: number) {
      const action = findAction(history, id, undefined);
      // A copy is not the latest event of any path, so no file returns.
      const byLedgers = draftRedo(planning(), { ...action }, false);
      return applied(agreeing(byLedgers, draftRedo(planning(), action, false)));
    },
    canRedo: () =>
      [...history.actions.values()].some(({ verb, seq }) => verb === "undo" && !history.takenBack.has(seq)),
    /** How many files have needed no ledger. */
    spared,
    /** Git gets the kept lines, or one turn's, unless any are blocked. It began with the first files, and gives what it has. */
    commit(turn?: number, { thread: name = "agent", isSearchedToo = true } = {}) {
      const { thread, turns } = selectionOf({ thread: name, turns: turn ? [turn] : undefined });
      const searched = (path: string): Base => ({
        content: contentOf(inGit.get(path) ?? ABSENT, store.readBlob),
        key: (line) => line,
      });
      const recognised = (path: string): Base => ({
        ...searched(path),
        heldAt: firstHeldAt(history, path, contentKey(inGit.get(path) ?? ABSENT)),
      });
      const families = new Set(reachOf(ledgers, thread).map((path) => ledgers.families.of(path).join()));
      const offered = (baseOf: (path: string) => Base) =>
        [...families].flatMap((family) =>
          offersIn(ledgers, {
            offer: { thread, turns },
            family: family.split(","),
            baseOf,
            isAsked: () => true,
          }),
        );
      const results = offered(recognised);
      // Knowing when the file held git's version spares a search, and must not change what that finds.
      const outline = (each: (typeof results)[number]) => [
        each.path,
        "after" in each ? each.after : each.reason,
      ];
      if (isSearchedToo) deepStrictEqual(results.map(outline), offered(searched).map(outline));
      for (const path of thread.paths) {
        const modeInGit = (version: Version) =>
          sameVersion(version, inGit.get(path) ?? ABSENT)
            ? version.kind === "file"
              ? "644"
              : ""
            : undefined;
        const tail = offerKeptTail(ledgers, { thread, turns }, path, modeInGit);
        const same = results.find((each) => each.path === path);
        // A ledger may stop at earlier edits that have cancelled out.
        if (!tail || (same && "reason" in same)) continue;
        deepStrictEqual([path, { ...tail.after }], same && outline(same));
        spared.keptTails++;
      }
      const blocked = results.filter((each) => "reason" in each);
      for (const each of blocked.length > 0 ? [] : results) {
        const bytes = "after" in each && bytesOf(each.after, store.readBlob);
        if (bytes) inGit.set(each.path, stored(bytes));
        else inGit.delete(each.path);
      }
      return { files: textsOf(inGit), blocked };
    },
    /** The pending hunks, each with its lines as a diff has them. */
    hunks(aim: Aim = {}) {
      const { thread } = selectionOf(aim);
      return reachOf(ledgers, thread).flatMap((path) => {
        const { hunks, before, after, formerPath } = scoped(ledgers, ledgers.of(path), { thread });
        return hunks.map(({ id, splices, later }) => {
          const signed = (sign: string, lines: string[]) => lines.map((line) => sign + line).join("");
          const text = splices
            .map(
              ({ fromA, toA, fromB, toB }) =>
                signed("-", before.lines.slice(fromA, toA)) + signed("+", after.lines.slice(fromB, toB)),
            )
            .join("");
          return { id, path, formerPath, text, splices, isOverlapped: later.length > 0 };
        });
      });
    },
    standing(turn: number, name = "agent") {
      const { thread, turns } = selectionOf({ thread: name, turns: [turn] });
      return hunkStanding(
        ledgers,
        [...thread.paths].flatMap((path) => editsOf(ledgers, ledgers.of(path), thread, new Set(turns))),
      );
    },
    /** Each line's author or, with `isLiteral`, whoever last wrote it, though they only tidied it. */
    blame(path: string, { isLiteral = false } = {}) {
      const lineage = new Lineage(ledgers);
      const writers = ledgers
        .of(path)
        .lines.flatMap((cell) =>
          isVisible(cell) ? [isLiteral ? cell.addedBy : lineage.writerOf(cell)] : [],
        );
      return writers.map((edit) => (edit ? describeAuthor(ledgers.authorOf(edit)) : ""));
    },
    threads: () => [...history.threads.keys()],
    /** All but the `spared` latest entries are too old. Gives how many changes were folded away. */
    gc(spared = 0, { mayFold = true } = {}) {
      const horizon = Math.max(0, history.seq - spared);
      const entriesAfter = (last: number) => journal.filter(({ seq }) => seq > last);
      const pins = pinsOf(ledgers, history.threads.values(), horizon);
      const cut = { horizon, cutoffs: cutoffsOf(ledgers, pins, () => horizon), comments: new Set<number>() };
      const pinning = { pins: mayFold ? pins : new Map(), since: horizon };
      const pruning = rehearsed({ ...planning(), entriesAfter }, cut, pinning);
      const pruner = new Pruner(history, pruning, entriesAfter(horizon));
      for (const key of readings.keys()) {
        const [seq, path] = key.split(" ");
        if (!pruner.keepsReading(Number(seq), path === "/" ? undefined : path)) readings.delete(key);
      }
      const last: Recorded = { kind: "pruned", horizon, forgotten: [], seq: history.seq + 1, at: 0 };
      journal = journal.flatMap((entry) => {
        const kept = pruner.prune(entry);
        return kept ? { ...kept, seq: entry.seq, at: 0 } : [];
      });
      journal.push(last);
      history = emptyHistory();
      for (const entry of journal) advance(history, entry);
      record.restart();
      const folds = [...(pruning.folds?.values() ?? [])];
      return folds.reduce((sum, { gone, changes }) => sum + gone.size - changes.size, 0);
    },
    /** Drops all that was worked out and is not stored, as a new process would. */
    restart: () => void (ledgers = new Ledgers(history, store)),
  };
  return record;
}
