/** A word as a POSIX shell would need it typed. A command that is shown to the user takes `printedWord`. */
export function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}
