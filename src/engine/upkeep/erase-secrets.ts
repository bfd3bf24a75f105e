// A value can be stored before it turns up in a sealed file: in a prompt, or in another file. It is then erased from
// those texts, and those versions are encrypted. The work is done in slices, and the note `secrets` says how far it is.
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import type { Entry } from "../../history/entry.ts";
import { withoutCredentials } from "../../store/credentials.ts";
import { daemonLog } from "../../places.ts";
import type { Secrets } from "../../store/secrets.ts";
import { noteWithTexts, withoutSealed, withTexts } from "../core/redact.ts";
import type { Core } from "../core/core.ts";
import { clearCaches } from "../core/feature.ts";
import { withStandIns } from "../core/stored-names.ts";

interface Progress {
  /** The sealed versions whose secrets are in no stored text, and in no plain blob from the row `below` on. */
  known: string[];
  below?: number;
  /** Something was erased, and its bytes may linger in the store's files. */
  rebuild?: boolean;
}

const NOTE = "secrets";
/** Writing a larger store anew takes too long for a command to wait for it. */
const QUICK_REBUILD_BYTES = 32 * 2 ** 20;
/** The milliseconds of work that a command waits for, and that a tool call may have to when the workspace was idle. */
const [COMMAND_SLICE, IDLE_SLICE] = [250, 10];

/** Erases new secrets from the stored texts, and does the rest too if that is quick. Returns whether there were any. */
export function eraseNewSecrets(core: Core): boolean {
  const progress = begin(core);
  if (progress) goOn(core, progress, COMMAND_SLICE, core.store.size() <= QUICK_REBUILD_BYTES);
  return progress !== undefined;
}

/** One slice of the work, for a workspace that is idle. Returns whether any is left. */
export function eraseSecretsFurther(core: Core): boolean {
  const progress = begin(core) ?? core.store.note<Progress>(NOTE);
  return progress !== undefined && goOn(core, progress, IDLE_SLICE, true);
}

/** Nothing unless a sealed version has come or gone. */
function begin(core: Core): Progress | undefined {
  const { store } = core;
  const { secrets } = store.blobs;
  const last = store.note<Progress>(NOTE);
  const [known, ids] = [new Set(last?.known), [...secrets.versions.keys()]];
  if (last && ids.length === known.size && ids.every((id) => known.has(id))) return undefined;

  const fresh = secrets.beyond(last?.known ?? []);
  const holders = [...fresh.versions].flatMap(([id, { highEntropy }]) => (highEntropy.length > 0 ? id : []));
  store.facts.dropAll();
  // A cache that cannot be cleared now is when it has been unused for long.
  if (holders.length > 0) clearCaches(core).catch(() => {});
  // A blob is searched as it is written, so only older rows are in doubt. A store without the note is from before that rule.
  const rows = holders.map((id) => (last ? store.blobs.rowOf(id) : undefined) ?? Number.MAX_SAFE_INTEGER);
  const below = rows.reduce((most, row) => Math.max(most, row), last?.below ?? 0) || undefined;
  return eraseFromTexts(core, fresh, { known: ids, below, rebuild: last?.rebuild }, !last);
}

/** Stores `progress` in the same transaction, and gives it as it was stored. */
function eraseFromTexts(core: Core, fresh: Secrets, progress: Progress, withShapes: boolean): Progress {
  const { store, history, places } = core;
  if (fresh.versions.size === 0 && !withShapes) {
    store.putNote(NOTE, progress);
    return progress;
  }
  const clean = (text: string): string =>
    withShapes ? withoutCredentials(withoutSealed(fresh, text)) : withoutSealed(fresh, text);
  eraseFromLog(daemonLog(places), clean);
  const notes = store.noteNames().flatMap((name): [string, unknown][] => {
    const old = store.note(name);
    const next = noteWithTexts(name, old, clean);
    return next === old ? [] : [[name, next]];
  });
  const cleaned = <T extends Entry>(entry: T): T => withStandIns(core, withTexts(entry, clean), clean);
  let isFound = notes.length > 0;
  for (const entry of store.journal.after(0)) isFound ||= cleaned(entry) !== entry;
  if (!isFound) {
    store.putNote(NOTE, progress);
    return progress;
  }
  const { horizon, forgotten } = history.pruned;
  core.rewrite(() => {
    store.journal.rewrite(cleaned, {
      kind: "pruned",
      horizon,
      forgotten: [...forgotten],
      secrets: true,
    });
    for (const [name, value] of notes) store.putNote(name, value);
    store.putNote(NOTE, { ...progress, rebuild: true });
  });
  return { ...progress, rebuild: true };
}

/** In place, since the daemon has the file open. */
function eraseFromLog(file: string, clean: (text: string) => string): void {
  const old = existsSync(file) ? readFileSync(file, "utf8") : "";
  const next = clean(old);
  if (next !== old) writeFileSync(file, next);
}

function goOn({ store }: Core, progress: Progress, milliseconds: number, mayRebuild: boolean): boolean {
  const { known } = progress;
  let { below, rebuild } = progress;
  const deadline = performance.now() + milliseconds;
  if (below !== undefined) {
    store.transaction(() => {
      while (below !== undefined && performance.now() < deadline) {
        const searched = store.blobs.encryptBelow(below);
        below = searched?.row;
        rebuild ||= searched?.encrypted;
      }
      store.putNote(NOTE, { known, below, rebuild } satisfies Progress);
    });
  }
  if (below !== undefined || !rebuild || !mayRebuild) return below !== undefined || rebuild === true;
  store.rebuild();
  store.putNote(NOTE, { known } satisfies Progress);
  return false;
}
