import { hash } from "node:crypto";
import type { Change } from "../../history/version.ts";
import { readText } from "../../ledger/text.ts";
import type { Store } from "../../store/store.ts";

/** A save that fails is never ended. */
const SAVE_TAKES = 30_000;

/**
 * The saves that an editor has announced. Law: a change is a save only if it leaves the announced text, so whatever
 * else an agent writes to that file meanwhile is still the agent's.
 */
export class Saves {
  readonly #expected = new Map<string, { prints: string[]; until: number }>();

  expect(path: string, text: string): void {
    const prints = [...this.#printsAt(path).slice(-1), printOf(text)];
    this.#expected.set(path, { prints, until: Date.now() + SAVE_TAKES });
  }

  forget(path: string): void {
    this.#expected.delete(path);
  }

  explains(store: Store, { path, after }: Change): boolean {
    const prints = this.#printsAt(path);
    const text = prints.length > 0 && after.kind === "file" ? readText(store.blobs.read(after)) : undefined;
    return text !== undefined && prints.includes(printOf(text.lines.join("")));
  }

  #printsAt(path: string): string[] {
    const expected = this.#expected.get(path);
    return expected && Date.now() < expected.until ? expected.prints : [];
  }
}

/** An editor knows text, not bytes. Without line ends' CRs and all beyond ASCII, the two agree in nearly every encoding. */
function printOf(text: string): string {
  return hash("sha256", text.replace(/[\r\u0080-\uffff]+/g, ""));
}
