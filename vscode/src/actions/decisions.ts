import { Uri, window, workspace } from "vscode";
import { Fault } from "../../../src/fault.ts";
import { plural } from "../../../src/text.ts";
import { fileOf, threadOnShow } from "../diffs.ts";
import type { Navigation } from "../editor/navigation.ts";
import type { Shown } from "../editor/shown.ts";
import type { Pending, Reviews, ThreadReview } from "../reviews.ts";
import type { Row } from "../side/rows.ts";
import { activeUri, documentAt } from "../tabs.ts";
import { tell } from "../words.ts";
import type { Actions } from "./act.ts";
import { type Picked, pickOf, picksOf } from "./picks.ts";

export type Verdict = "keep" | "undo" | "assign";

interface Parts {
  reviews: Reviews;
  shown: Shown;
  actions: Actions;
  navigation: Navigation;
}

/** Keep and Undo for a hunk, a file and all. Law: each names the hunks that the user had before them, and no others. */
export class Decisions {
  readonly #parts: Parts;
  /** Hunks whose decision is on its way, so that a second press does not make it twice. */
  readonly #deciding = new Set<string>();

  constructor(parts: Parts) {
    this.#parts = parts;
  }

  /** That of a lens or a hover, else the one at the cursor. */
  async hunk(verb: Verdict, given?: Picked | Uri): Promise<void> {
    const editor = window.activeTextEditor;
    const isGiven = given !== undefined && !(given instanceof Uri);
    const picked = isGiven ? given : this.#atCursor();
    const [id = ""] = picked.hunks;
    if (this.#deciding.has(id)) return;
    const line = editor?.selection.active.line ?? 0;
    this.#deciding.add(id);
    const isDone = await this.#movingOn(() => this.#parts.actions.act(picked.root, { verb, ...picked }));
    this.#deciding.delete(id);
    if (isDone && !isGiven && editor && editor === window.activeTextEditor)
      await this.#parts.navigation.stayIn(editor, line);
  }

  async file(verb: Verdict, given?: Uri | Row): Promise<void> {
    const { reviews, shown } = this.#parts;
    const all = this.pendingAt(given);
    // A dirty buffer is not reloaded, so it lacks what has been written to the disk since.
    const buffer = all[0] && documentAt(all[0].uri);
    const inBuffer =
      buffer?.isDirty && verb === "keep"
        ? new Set((await shown.loaded(buffer)).map(({ hunk }) => hunk.id))
        : undefined;
    const groups = all.map(({ thread, file }) => ({ thread, files: [file] }));
    await this.#movingOn(() =>
      this.#bulk(verb, groups, (id) => !reviews.hasJustArrived(id) && (inBuffer?.has(id) ?? true)),
    );
  }

  async all(verb: Verdict, threads: ThreadReview[]): Promise<void> {
    const groups = threads.map((thread) => ({
      thread,
      files: [...thread.waiting.map(({ file }) => file), ...thread.folders],
    }));
    if (groups.every(({ files }) => files.length === 0)) return tell("No edit is pending.");
    await this.#bulk(verb, groups, (id) => !this.#parts.reviews.hasJustArrived(id));
  }

  /** What a command on a file is aimed at: a row of the side view, a file, or the active editor. A thread's diff stands for that thread alone. */
  pendingAt(given?: Uri | Row): Pending[] {
    if (given && "kind" in given && given.kind === "pending") return [given.pending];
    const uri = given instanceof Uri ? given : activeUri();
    const file = uri && fileOf(uri);
    const only = file && threadOnShow(file);
    const all = (file ? this.#parts.reviews.at(file) : []).filter(
      ({ thread }) => thread.id === (only ?? thread.id),
    );
    if (all.length > 0) return all;
    throw new Fault("usage", "This file has no pending edit.", "The keepundo view lists those that do.");
  }

  #atCursor(): Picked {
    const editor = window.activeTextEditor;
    const line = editor?.selection.active.line ?? 0;
    const around = editor
      ? this.#parts.shown.hunksIn(editor.document).filter(({ first, last }) => first <= line && line <= last)
      : [];
    const found =
      around.findLast(({ parts }) => parts.some(({ lines }) => lines.includes(line))) ?? around.at(-1);
    if (found) return pickOf(found.pending, found.hunk.id);
    throw new Fault("usage", "The cursor is in no pending hunk.", "“keepundo: Next Edit” moves it to one.");
  }

  async #bulk(
    verb: Verdict,
    groups: Parameters<typeof picksOf>[0],
    wasSeen: (hunk: string) => boolean,
  ): Promise<boolean> {
    const picks = picksOf(groups, wasSeen);
    const unseen =
      picksOf(groups, () => true).flatMap(({ hunks }) => hunks).length -
      picks.flatMap(({ hunks }) => hunks).length;
    for (const { root, ...picked } of picks) {
      const request = verb === "undo" ? { verb, ...picked, bulk: true } : { verb, ...picked };
      if (!(await this.#parts.actions.act(root, request, { preview: verb === "undo" }))) return false;
    }
    if (unseen > 0)
      tell(
        `${plural(unseen, "new hunk")} that you have not seen ${unseen === 1 ? "stays" : "stay"} pending.`,
      );
    return picks.length > 0;
  }

  /** Opens the next file if the decision leaves nothing pending in the one that the user is in. */
  async #movingOn(decide: () => Promise<boolean>): Promise<boolean> {
    const { reviews, navigation } = this.#parts;
    const [here, order] = [activeUri(), reviews.uris];
    const index = order.findIndex((uri) => here && uri.toString() === fileOf(here).toString());
    const isDone = await decide();
    const [left, isStillHere] = [order[index], activeUri()?.toString() === here?.toString()];
    const wants = workspace.getConfiguration("keepundo").get<boolean>("moveToNextFile");
    if (!isDone || !wants || !left || !isStillHere || reviews.at(left).length > 0) return isDone;
    const next = [...order.slice(index), ...reviews.uris].find((uri) => reviews.at(uri).length > 0);
    if (next) await navigation.open(next);
    return isDone;
  }
}
