import { join, relative } from "node:path";
import { pathIn } from "../../../disk/paths.ts";
import { statAt } from "../../../disk/read.ts";
import { entryOf } from "../../../history/history.ts";
import { type Change, contentKey, isFolderChange, type Version } from "../../../history/version.ts";
import type { Core } from "../../core/core.ts";
import { printOf, printOfBytes, TAKES_AT_MOST } from "./announce.ts";
import { type Announcement, announcedSince } from "./announced.ts";
import { beingEditedIn } from "./being-edited.ts";

/**
 * What editors' announcements say of the changes of one capture. Law: a change is the person's only if what was
 * announced leads from the recorded version to the new one. So an agent's write before or after a save is never
 * passed off as theirs, and their save is never passed off as the agent's.
 */
export class Testimony {
  readonly #core: Core;
  #announced: Announcement[] | undefined;
  #beingEdited: Set<string> | undefined;

  constructor(core: Core) {
    this.#core = core;
  }

  /** `both`: the person changed the file, and so did someone else, with no capture between. */
  authorOf(change: Change): "person" | "both" | undefined {
    const announced = this.#unrecorded(change);
    const buffers = this.#buffersOf(change);
    if (buffers.length > 0) {
      // An editor saves its agent's edit without a warning. A save that it warns of may be either's.
      const isWarnedOf = announced.some(({ what }) => what.kind === "save" && what.from !== undefined);
      return isWarnedOf || buffers.includes("unsaved") ? "both" : undefined;
    }
    if (announced.length === 0) return undefined;
    /** Of the text that the file has reached, as long as that is known. */
    let print = change.before.kind === "absent" ? printOf("") : this.#printOf(change.before);
    let [hasActed, isWhole, isLast] = [false, true, false];
    for (const each of announced) {
      const { what, ended } = each;
      const explains = this.#explains(each, change);
      const isRecorded = !hasActed && this.#leaves(each, change.before);
      if (!explains && (ended === undefined || isRecorded)) continue;
      // A clean buffer is about to be saved, and holds what someone else wrote.
      if (ended === undefined && what.kind === "save" && what.from === what.to && what.from !== print)
        continue;
      if (what.kind === "save" && what.from && print && what.from !== print) isWhole = false;
      print = what.kind === "save" ? what.to : undefined;
      [hasActed, isLast] = [true, explains];
    }
    if (!hasActed) return undefined;
    return isWhole && isLast ? "person" : "both";
  }

  /** The person has the file open in an editor that announces nothing, so they may have saved it. */
  isBeingEdited({ path }: Change): boolean {
    const { places, root } = this.#core;
    return (this.#beingEdited ??= beingEditedIn(places, root)).has(path);
  }

  /** The state of the buffer, for each open edit that an editor's own agent makes to the path. */
  #buffersOf({ path }: Change): string[] {
    return [...this.#core.history.open].flatMap(({ entry }) =>
      entry.kind === "call" && entry.buffer && entry.paths?.includes(path) ? entry.buffer : [],
    );
  }

  /** Those about the path that did not end before it was last recorded. */
  #unrecorded(change: Change): Announcement[] {
    const { history, places, root } = this.#core;
    const now = Date.now();
    // A capture goes ahead of every window, so nothing older is news.
    const since = (): number => Math.min(now, ...Array.from(history.open, ({ entry }) => entry.at));
    this.#announced ??= announcedSince(places, since() - TAKES_AT_MOST);
    if (this.#announced.length === 0) return [];
    const file = join(root, change.path);
    const last = history.paths.get(change.path)?.at(-1);
    return this.#announced.filter(({ what, began, ended }) => {
      const isAbout = what.kind === "save" ? what.path === file : pathIn(what.path, file) !== undefined;
      const isMadeFor = isFolderChange(change) && pathIn(file, what.path) !== undefined;
      const isNews = ended === undefined ? now - began < TAKES_AT_MOST : !last || ended >= entryOf(last).at;
      return isNews && (isAbout || (what.kind === "create" && isMadeFor));
    });
  }

  /** Whether it could have left the path as it is now. */
  #explains(announcement: Announcement, { path, before, after }: Change): boolean {
    const { root, tree } = this.#core;
    const { what, ended = Infinity } = announcement;
    if (!this.#leaves(announcement, after)) return false;
    if (what.kind !== "create" || after.kind === "folder") return true;
    const source = what.source && pathIn(root, join(what.source, relative(what.path, join(root, path))));
    const moved = source ? tree.versionAt(source) : undefined;
    if (moved?.kind === "file") return contentKey(moved) === contentKey(after);
    return before.kind === "absent" && Math.floor(statAt(root, path)?.ctimeMs ?? Infinity) <= ended;
  }

  #leaves({ what }: Announcement, version: Version): boolean {
    if (what.kind === "save") return this.#printOf(version) === what.to;
    return (what.kind === "delete") === (version.kind === "absent");
  }

  #printOf(version: Version): string | undefined {
    return version.kind === "file" ? printOfBytes(this.#core.store.blobs.read(version)) : undefined;
  }
}
