import type { Extensions } from "./feature.ts";

/** One kind of note in the store, with what `gc` and `forget` do to it. */
export interface NoteKind {
  /** The whole of its name or, for a kind that has many, how each name begins: `"reply "` for `reply 17 0`. */
  name: string;
  /** It goes with the turn or the thread that the rest of its name begins with. A turn's goes with that turn's details. */
  owner?: "turn" | "thread";
  /** A turn's note that stays for as long as its thread does. */
  outlivesDetails?: true;
  /** It may quote a file, so `forget` drops it if it names an erased path or its turn changed one. */
  holdsText?: true;
}

const ENGINE_NOTES: NoteKind[] = [
  { name: "seal" },
  { name: "rewritten" },
  { name: "secrets" },
  { name: "gc" },
  { name: "sweep" },
  { name: "unaudited" },
  { name: "git:" },
  { name: "seen " },
  { name: "review ", owner: "thread" },
  { name: "looked ", owner: "thread" },
  { name: "bookmark ", owner: "thread", holdsText: true },
  { name: "last-diff" },
  { name: "intent", holdsText: true },
  { name: "commit-intent", holdsText: true },
  { name: "ignored-copies", holdsText: true },
  { name: "settings", holdsText: true },
  { name: "losses", holdsText: true },
];

/** A note's kind, and the turn's `seq` or the thread's id in its name. One that nobody declares is taken to hold text. */
export function noteNamed({ features }: Extensions, name: string): NoteKind & { ownerId: string } {
  const kinds = [...ENGINE_NOTES, ...features.flatMap(({ notes = [] }) => notes)];
  const kind = kinds.find((each) => name.startsWith(each.name)) ?? { name, holdsText: true };
  return { ...kind, ownerId: name.slice(kind.name.length).split(" ")[0] ?? "" };
}
