// What it means for a command to read, write or erase a path.
import { type Findings, record, sentence, spend } from "./findings.ts";
import { baseName, contains, parentOf, shortPath } from "./paths.ts";
import {
  holdsHistory,
  holdsSecrets,
  isControl,
  isDisk,
  isOwn,
  isPrivate,
  isStream,
  isVital,
} from "./places.ts";
import { secretBelow, SEES_ALL, type Sight } from "./sweep.ts";
import { ask, blocked, destructive, reveals, type Verdict } from "./verdict.ts";
import { EVERY_FILE, isKnown, quote, UNKNOWN, withEllipses } from "./words.ts";

/** Who touches a path, and from where. Without a subject it is the line itself, by a redirect. */
export interface Actor {
  findings: Findings;
  cwd: string;
  subject?: string;
}

const READS_UNKNOWN = reveals("reads files that are not known before it runs");
/** Whichever folder it turns out to be in, a file with such a name is code or prose. */
const SOURCE_FILE =
  /\/([\w*.-]*\.([cm]?[jt]sx?|py|go|rs|rb|java|kt|swift|cs|c|h|cpp|css|html|md)|package\.json)$/;
const ALL_ENTRIES = new Set(["*", "**", ".*", "*.*", ".[!.]*", ".[^.]*", ".??*", EVERY_FILE]);

/** The command shows the file's content, or sends it somewhere. */
export function read(actor: Actor, word: string): void {
  const files = search(actor, word);
  if (files.some((file) => !isKnown(file) && !SOURCE_FILE.test(file))) {
    note(actor, READS_UNKNOWN);
  }
}

/** The command shows matching lines. Files that another command listed count as a searched folder does. */
export function search(actor: Actor, word: string): string[] {
  const { paths, secretReads } = actor.findings;
  const files = filesOf(actor, word);
  for (const file of files) {
    if (isOwn(file, paths)) useControls(actor, `reads keepundo's own ${shown(actor, file)}`);
    else if (holdsSecrets(file, paths)) {
      secretReads.add(withEllipses(file));
      note(actor, reveals(`reads the secret file ${shown(actor, file)}`));
    } else if (file.startsWith(UNKNOWN)) {
      note(actor, READS_UNKNOWN);
    } else if (isPrivate(file.split(`/${UNKNOWN}`)[0] || "/", paths)) {
      note(actor, reveals(`reads ${shown(actor, file)}, which may hold credentials`));
    }
  }
  return files;
}

/** The command reads the files below a folder, as far as it sees them. */
export function sweep(actor: Actor, word: string, sight: Sight = SEES_ALL): void {
  const { paths } = actor.findings;
  for (const folder of [word, ...paths.matches(word, actor.cwd)]) {
    const secret = secretBelow(paths.real(folder, actor.cwd), sight, paths);
    if (secret) return note(actor, reveals(`may also read the secret file ${shown(actor, secret)}`));
  }
}

/** With `keepsContent`, the command changes only the file's mode, owner or times, or makes it empty if it is not there. */
export function write(actor: Actor, word: string, keepsContent = false): void {
  for (const file of filesOf(actor, word)) {
    actor.findings.writes.add(withEllipses(file));
    if (!keepsContent) actor.findings.edits.add(withEllipses(file));
    if (isDisk(file)) note(actor, blocked(`overwrites the disk ${quote(file)}`));
    else if (isControl(file, actor.findings.paths)) {
      useControls(actor, `changes keepundo's own ${shown(actor, file)}`);
    } else if (actor.subject === undefined) note(actor, ask(`writes ${shown(actor, file)}`));
  }
}

/** The command deletes or empties the path, with all that is below it. */
export function erase(actor: Actor, word: string): void {
  if (word === "") return;
  const { paths } = actor.findings;
  const path = paths.absolute(word, actor.cwd);
  // Deleting a link spares its target, unless a slash leads through it.
  const target = word.endsWith("/")
    ? paths.real(word, actor.cwd)
    : paths.withLongNames(paths.absolute(baseName(path), paths.real(parentOf(path), actor.cwd)));
  // `?` and `[…]` are matched loosely, which is too rough a reason to block a line.
  const matches = /[?[]/.test(word) ? [] : paths.matches(word, actor.cwd);
  const lost = [withoutWildcards(target), ...matches];
  const vital = lost.find((folder) => isVital(folder, paths));
  const sparesHidden = target === `${paths.workspace}/*` || target === `${paths.workspace}/*.*`;

  if (vital !== undefined) {
    note(actor, blocked(`wipes ${quote(vital)}`));
  } else if (!sparesHidden && lost.some((folder) => holdsHistory(folder, paths))) {
    note(actor, destructive("deletes the repository's history"));
  }
  if (lost.some((folder) => paths.ownPaths.some((own) => contains(folder, own)))) {
    useControls(actor, "deletes keepundo's own files");
  }
  write(actor, word);
  clear(actor, word);
}

/** The command may delete anything below the path. That alone changes no verdict. */
export function clear({ findings, cwd }: Actor, word: string): void {
  const { paths } = findings;
  for (const path of [paths.absolute(word, cwd), ...paths.matches(word, cwd)]) {
    // A last name that is not known is no link to spare, and by itself it would be read as an absolute path.
    const lost =
      word.endsWith("/") || baseName(path).startsWith(UNKNOWN)
        ? paths.real(path, cwd)
        : paths.absolute(baseName(path), paths.real(parentOf(path), cwd));
    findings.erases.add(withEllipses(lost));
  }
}

/** The command is handed the path, and nobody knows what it does with it. */
export function mention(actor: Actor, word: string): void {
  const { paths } = actor.findings;
  const path = paths.absolute(word.slice(word.indexOf("=") + 1), actor.cwd);
  if (isOwn(path, paths)) useControls(actor, `is given keepundo's own ${shown(actor, path)}`);
}

export function useControls(actor: Actor, does: string): void {
  actor.findings.usesControls ??= sentence(actor.subject, does);
  note(actor, ask(does));
}

/** Every path that a word may mean: as written, as its wildcards match, and where links lead. */
function filesOf({ findings, cwd }: Actor, word: string): string[] {
  const { paths } = findings;
  const written = paths.absolute(word, cwd);
  if (word === "" || word === "-" || isStream(written)) return [];
  spend(findings, 0, written.length);
  const matches = paths.matches(word, cwd).flatMap((match) => [match, paths.real(match, cwd)]);
  return [...new Set([written, paths.real(word, cwd), ...matches])];
}

/** `~/*` empties the same folder as `~` does. */
function withoutWildcards(path: string): string {
  const names = path.split("/");
  while (ALL_ENTRIES.has(names.at(-1) ?? "")) names.pop();
  return names.length > 1 ? names.join("/") : `${names.join("")}/`;
}

function note({ findings, subject }: Actor, verdict: Verdict): void {
  record(findings, verdict, subject);
}

function shown({ findings }: Actor, path: string): string {
  return quote(shortPath(path, findings.paths));
}
