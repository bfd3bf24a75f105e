import { z } from "zod";
import { declareCall } from "../../engine/core/call.ts";
import type { Core } from "../../engine/core/core.ts";
import { DAMAGED, unlessDamaged } from "../../engine/core/damage.ts";
import * as field from "../../engine/views/fields.ts";
import { secretTest } from "../../engine/core/stored-text.ts";
import { contentIn, versionAsOf } from "../../engine/core/versions.ts";
import { tryCapture, QUICK } from "../../engine/recording/capture.ts";
import { threadOf } from "../../engine/recording/threads.ts";
import { type Author, authorOf, turnIn } from "../../history/author.ts";
import { encodingOf, kindOf } from "../../history/content.ts";
import {
  changeOf,
  entryOf,
  type History,
  type PathEvent,
  seqOf,
  type Step,
  type Thread,
} from "../../history/history.ts";
import { findThread, type ThreadName, threadNameOf } from "../../history/lookup.ts";
import { markOf } from "../../history/mark.ts";
import { ancestorsOf } from "../../history/path.ts";
import { contentKey } from "../../history/version.ts";
import { readable } from "../../ledger/text.ts";
import { endsIn } from "./checking/presets.ts";
import type { SourceChange, SourceText } from "./checking/sources.ts";

// What the daemon needs of the record to put questions to a language server. It runs the server without the lock.

export interface ThreadSources {
  thread?: ThreadName;
  /** The latest event. */
  seq: number;
  /** From the thread's first on, in order. */
  changes: SourceChange[];
  /** Those after the request's `since`. */
  lately: SourceChange[];
}

const MAX_SOURCE_BYTES = 1024 * 1024;
const MAX_NEAR = 3000;
/** Paths that are looked at to find those, so that a large tree does not hold the lock for long. */
const MAX_VISITED = 10_000;
/** In a step with more changes than this, no renames are looked for. */
const MAX_PAIRED = 500;

export const sources = declareCall({
  request: z.object({
    thread: field.owner.optional(),
    /** How the paths of interest end. */
    endings: z.array(field.name),
    since: z.int().optional(),
    capture: z.boolean().optional(),
  }),
  openTo: "features",
  async run(core, request): Promise<ThreadSources> {
    const { history } = core;
    const { thread: owner, endings, since = Infinity } = request;
    if (request.capture && core.tree.root) await tryCapture(core, QUICK);
    const thread =
      typeof owner === "object"
        ? threadOf(history, owner)
        : history.threads.size > 0 || owner
          ? findThread(history, owner)
          : undefined;
    const from = Math.min(since, thread?.turns[0]?.entry.seq ?? Infinity);
    const all = eventsSince(history, from, endings)
      .flatMap(([path, events]) => {
        const isAssigned = events.some((event) => "file" in event && event.file.assign);
        return events.flatMap((event) => changeAt(core, thread, { path, event, isAssigned }));
      })
      .sort((a, b) => a.seq - b.seq);
    const first = all.find(({ cause }) => cause)?.seq ?? Infinity;
    return {
      thread: thread && threadNameOf(thread),
      seq: history.seq,
      changes: all.filter(({ seq }) => seq >= first),
      lately: all.filter(({ seq }) => seq > since),
    };
  },
});

/** Law: no sealed or uncovered content leaves by this way. */
export const sourceTexts = declareCall({
  request: z.object({ files: z.array(z.object({ path: z.string(), seq: z.int() })) }),
  openTo: "features",
  run(core, { files }): SourceText[] {
    const isSecret = secretTest(core);
    return files.map((file) => {
      const version = versionAsOf(core, file.path, file.seq);
      if (version.kind === "absent") return undefined;
      if (isSecret(file.path) || (version.kind === "file" && version.sealed))
        return { withheld: "It is sealed." };
      if (version.kind !== "file" || /\p{Cs}/u.test(file.path))
        return { withheld: "It is not an ordinary, covered file." };
      if (version.size > MAX_SOURCE_BYTES) return { withheld: "It is over 1 MB." };
      const content = unlessDamaged(() => contentIn(core, version));
      if (content === DAMAGED) return { withheld: "Its stored copy is damaged." };
      if (kindOf(content) !== "text") return { withheld: "It is not text." };
      return { text: readable(content.lines.join(""), encodingOf(content)).replace(/^\ufeff/, "") };
    });
  },
});

/** The covered source files that lie nearest to some paths, each with an id of its content. */
export const sourcesNear = declareCall({
  request: z.object({ paths: field.paths, endings: z.array(field.name) }),
  openTo: "features",
  run(core, { paths, endings }): [path: string, id: string][] {
    const { tree } = core;
    const isSecret = secretTest(core);
    const found: [string, string][] = [];
    const above = paths.flatMap((path) => ["", ...ancestorsOf(path)]).sort((a, b) => b.length - a.length);
    const seen = new Set<string>();
    let visited = 0;
    const visit = (folder: string): void => {
      if (seen.has(folder) || found.length >= MAX_NEAR || visited >= MAX_VISITED) return;
      seen.add(folder);
      const children = tree.childrenOf(folder).map((path) => ({ path, version: tree.versionAt(path) }));
      visited += children.length;
      for (const { path, version } of children)
        if (
          version.kind === "file" &&
          endsIn(endings, path) &&
          !version.sealed &&
          version.size <= MAX_SOURCE_BYTES &&
          !isSecret(path)
        )
          found.push([path, version.blob]);
      for (const { path, version } of children) if (version.kind === "folder") visit(path);
    };
    above.forEach(visit);
    return found.slice(0, MAX_NEAR);
  },
});

/** What has happened after the event `seq` to the paths with these endings. */
export function eventsSince({ paths }: History, seq: number, endings: string[]): [string, PathEvent[]][] {
  const found: [string, PathEvent[]][] = [];
  for (const [path, events] of paths) {
    const last = events.at(-1);
    if (last && seqOf(last) > seq && endsIn(endings, path))
      found.push([path, events.filter((event) => seqOf(event) > seq)]);
  }
  return found;
}

interface Happening {
  path: string;
  event: PathEvent;
  /** The user has given some of the path's edits to another author. */
  isAssigned: boolean;
}

function changeAt(core: Core, thread: Thread | undefined, happening: Happening): SourceChange | [] {
  const { path, event } = happening;
  const { before, after } = changeOf(event) ?? {};
  if (!before || !after || contentKey(before) === contentKey(after)) return [];
  const seq = seqOf(event);
  const status = before.kind === "absent" ? "added" : after.kind === "absent" ? "deleted" : "modified";
  const oldPath = status === "added" && "step" in event ? formerName(core, event.step, path) : undefined;
  const change: SourceChange = { seq, path, status, oldPath, notBefore: 0 };
  const authors = authorsOf(core, happening);
  const own = thread && authors.find((author) => turnIn(thread, author));
  const turn = own && turnIn(thread, own);
  if (!turn || own.kind !== "agent") return change;
  const opening = own.window?.entry;
  const isSure =
    ["exact", "observed"].includes(own.certainty) && authors.every((each) => turnIn(thread, each));
  return {
    ...change,
    cause: {
      seq,
      turn: turn.number,
      call: opening?.seq,
      part: opening?.kind === "call" ? opening.id : undefined,
    },
    unsure: isSure ? undefined : true,
    notBefore: (opening?.kind === "call" ? opening.since : undefined) ?? opening?.at ?? 0,
  };
}

/** Only `assign` gives the edits of one change different authors, so only then is the ledger needed. */
function authorsOf({ history, ledgers }: Core, { path, event, isAssigned }: Happening): Author[] {
  const entry = entryOf(event);
  const observed = [authorOf(history, entry)];
  if (!isAssigned) return observed;
  const ledger = unlessDamaged(() => ledgers.of(path));
  if (ledger === DAMAGED) return observed;
  const edits = [...ledger.edits.values()].filter((edit) => markOf(edit).origin.seq === entry.seq);
  return edits.length > 0 ? edits.map((edit) => ledgers.authorOf(edit)) : observed;
}

function formerName({ ledgers }: Core, step: Step, path: string): string | undefined {
  return step.changes.length > MAX_PAIRED ? undefined : ledgers.families.renameAt(path, step.seq)?.from;
}
