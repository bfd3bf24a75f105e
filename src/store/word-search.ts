/** Words are recognised by pieces of this many characters. */
const PIECE = 4;

/**
 * Finds any of many words in a text, in a time that does not grow with their number. It looks only at every few
 * characters: if no word is shorter than 12, each one that is there has a whole piece at some ninth place.
 */
export class WordSearch {
  readonly words: readonly string[];
  readonly #stride: number;
  /** By the hash of a piece, the words that have it, and where. */
  readonly #pieces = new Map<number, { word: string; offset: number }[]>();
  /** The same hashes as a table, which is quicker to ask. */
  readonly #isPiece = new Uint8Array(2 ** 16);

  /** No word may be shorter than a piece. */
  constructor(words: Iterable<string>) {
    this.words = [...new Set(words)];
    this.#stride = this.words.reduce((least, { length }) => Math.min(least, length), 16) - PIECE + 1;
    for (const word of this.words) {
      for (let offset = 0; offset < this.#stride; offset++) {
        const hash = hashAt(word, offset);
        this.#isPiece[hash] = 1;
        if (!this.#pieces.get(hash)?.push({ word, offset })) this.#pieces.set(hash, [{ word, offset }]);
      }
    }
  }

  isIn(text: string): boolean {
    return this.#placesIn(text, 1).length > 0;
  }

  /** The same for bytes, each taken as one character. */
  isInBytes(bytes: Buffer): boolean {
    const last = this.words.length > 0 ? bytes.length - PIECE : -1;
    const [view, isPiece, stride] = [
      new DataView(bytes.buffer, bytes.byteOffset, bytes.length),
      this.#isPiece,
      this.#stride,
    ];
    for (let at = 0; at <= last; at += stride) {
      const piece = view.getInt32(at, true);
      if (!isPiece[hashOf(piece)]) continue;
      for (const { word, offset } of this.#pieces.get(hashOf(piece)) ?? []) {
        const from = at - offset;
        if (from < 0 || bytes[from] !== word.charCodeAt(0)) continue;
        if (bytes.toString("latin1", from, from + word.length) === word) return true;
      }
    }
    return false;
  }

  /** `text` with `mark` in the place of each word. Words that overlap get one mark. */
  replaceIn(text: string, mark: string): string {
    let [result, done] = ["", 0];
    for (const { from, to } of this.#placesIn(text, Infinity).sort((a, b) => a.from - b.from)) {
      if (from >= done) result += text.slice(done, from) + mark;
      done = Math.max(done, to);
    }
    return result + text.slice(done);
  }

  #placesIn(text: string, enough: number): { from: number; to: number }[] {
    const places: { from: number; to: number }[] = [];
    const last = this.words.length > 0 ? text.length - PIECE : -1;
    for (let at = 0; at <= last && places.length < enough; at += this.#stride) {
      const hash = hashAt(text, at);
      if (!this.#isPiece[hash]) continue;
      for (const { word, offset } of this.#pieces.get(hash) ?? []) {
        const from = at - offset;
        if (from >= 0 && text.startsWith(word, from)) places.push({ from, to: from + word.length });
      }
    }
    return places;
  }
}

function hashAt(text: string, at: number): number {
  const piece =
    text.charCodeAt(at) ^
    (text.charCodeAt(at + 1) << 8) ^
    (text.charCodeAt(at + 2) << 16) ^
    (text.charCodeAt(at + 3) << 24);
  return hashOf(piece);
}

function hashOf(piece: number): number {
  return Math.imul(piece, 0x9e3779b1) >>> 16;
}
