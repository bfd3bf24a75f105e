// The files that a program in another language, such as Python or JavaScript, names in its strings.
import type { Claim } from "./outputs.ts";

const FILE_NAME = /(?<=["'`])[\w./@-]{1,200}\.\w{1,10}(?=\\?["'`])/g;
/** What stands before a name that is only imported or read, and after it. */
const READS_BEFORE = /\b(require|import|from|include|load\w*|read\w*)\s*\(?\s*\\?["'`]$/i;
const READS_AFTER = /^\\?["'`](\s*\)\s*\.\s*read|\s*,\s*\\?["']r[bt]?\\?["'])/;
const WRITES = /write|append|dump|save|unlink|rename|\bto_\w+\(|["'][wa][bt+]?["']/i;
/** As in `const out = …` and `for name in …`. */
const VARIABLE = /(\w+)\s*=[^=>]|\b(\w+) (?:in|of) /g;
const NEAR = 40;

/** The file names in the code, but for those that it plainly only imports or reads. */
export function namesIn(code: string): string[] {
  return Array.from(code.matchAll(FILE_NAME)).flatMap(({ 0: name, index }) => {
    const end = index + name.length;
    const isRead =
      READS_BEFORE.test(code.slice(Math.max(0, index - NEAR), index)) ||
      READS_AFTER.test(code.slice(end, end + NEAR));
    return isRead ? [] : name;
  });
}

/**
 * A script names its inputs as well as its outputs, and people edit inputs. So a file that was there counts only if its
 * name, or a variable that holds it, stands in a statement that writes. Folders are not compared, since scripts join those.
 */
export function writtenBy(script: string): Claim {
  const statements = script.split(/[;\n]/);
  const writing = statements.filter((statement) => WRITES.test(statement));
  const wordsInWrites = new Set(writing.flatMap((statement) => statement.match(/\w+/g) ?? []));
  const feedsWrite = (statement: string): boolean =>
    WRITES.test(statement) ||
    [...statement.matchAll(VARIABLE)].some(([, set, looped]) => wordsInWrites.has(set ?? looped ?? ""));
  const [named, written] = [namesIn(script), statements.filter(feedsWrite).flatMap(namesIn)];
  return ({ path, before }) =>
    (before.kind === "absent" ? named : written).some((name) =>
      `/${path}`.endsWith(`/${name.replace(/^(\.*\/)+/, "")}`),
    );
}
