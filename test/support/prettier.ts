import { join } from "node:path";
import { shellWord } from "../../src/shell-word.ts";

/** The real formatter, as a word of a shell command. */
export const PRETTIER = shellWord(join(import.meta.dirname, "../../node_modules/.bin/prettier"));
