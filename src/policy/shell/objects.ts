// What flows through a pipe of PowerShell: one line for each object. A file stands as its path, and a listing as a
// pattern for its paths. `UNKNOWN` is any text, and `ANY_WORDS` is any object, which may be a file.
import { EVERY_FILE, FROM_BLOCK, NEXT_ITEM, PLAIN_VALUE, UNKNOWN } from "../words.ts";

/** The items of a word that may be a list. */
export function itemsOf(word: string): string[] {
  return word.replaceAll(PLAIN_VALUE, "").replaceAll(FROM_BLOCK, "").split(NEXT_ITEM);
}

export function objectsIn(output: string): string[] {
  return output.split("\n").filter((line) => line !== "");
}

export function outputOf(objects: readonly string[]): string {
  return objects.map((object) => `${object}\n`).join("");
}

/** What a filter lets through: the same objects, but no longer all that a folder holds. */
export function someOf(objects: readonly string[]): string[] {
  const some = objects.map((object) =>
    object.replaceAll(EVERY_FILE, UNKNOWN).replace(/\/\.?\*$/, `/${UNKNOWN}`),
  );
  return [...new Set(some)];
}
