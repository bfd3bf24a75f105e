import { unescape } from "node:querystring";
import type { Core } from "../core.ts";
import { DAMAGED, unlessDamaged } from "../damage.ts";

const SEALED = "[sealed]";

/** Anything shorter would match ordinary text. */
const SHORTEST = 6;
/** A larger sealed file is data, not a list of secrets. */
const LARGEST_FILE = 256 * 1024;
const ASSIGNMENT = /^([^=:]*)[=:]\s*(?:"([^"]*)"|'([^']*)'|(.*?)(?:\s+#.*)?$)/;
const SECRET_NAME = /key|secret|token|pass|pwd|auth|credential/i;
/** The password in an address, as in `postgres://user:PASSWORD@host`. */
const URL_PASSWORD = /:\/\/[^\s:/]*:([^\s/]+)@/g;
/** A field of a query, a connection string or a JSON object. */
const FIELD = /(?<![\w-])([\w-]+)\\?["']?\s?[=:]\s?(?=\\?["']?([^\s"'\\&;,]{1,500}))/g;
const LONG_WORD = /[\w+-]{12,}/g;

const known = new WeakMap<Core, { blobs: Set<string>; secrets: string[] }>();

/**
 * `text` without the lines and values of any sealed file. While it is `growing`, an end that may turn out to be
 * the start of a secret is held back.
 */
export function redacted(core: Core, text: string, growing = false): string {
  const secrets = secretsIn(core);
  const clean = secrets.reduce((rest, secret) => rest.replaceAll(secret, SEALED), text);
  if (!growing) return clean;
  const end = secrets.reduce((least, secret) => Math.min(least, unfinishedAt(secret, clean)), clean.length);
  return clean.slice(0, end);
}

/** Where an unfinished `secret` begins at the end of `text`. */
function unfinishedAt(secret: string, text: string): number {
  const first = secret.charAt(0);
  let at = text.indexOf(first, text.length - secret.length);
  while (at >= 0 && !secret.startsWith(text.slice(at))) at = text.indexOf(first, at + 1);
  return at < 0 ? text.length : at;
}

/** The longest first, so that a line goes before the value in it. */
function secretsIn(core: Core): string[] {
  const seen = known.get(core) ?? { blobs: new Set<string>(), secrets: [] };
  known.set(core, seen);
  const fresh = [...core.tree.sealed.blobs].filter((blob) => !seen.blobs.has(blob));
  if (fresh.length === 0) return seen.secrets;
  const found = fresh
    .flatMap((blob) => linesOf(core, blob))
    .flatMap((line) => [line, valueIn(line), ...piecesOf(line)]);
  for (const blob of fresh) seen.blobs.add(blob);
  seen.secrets = [...new Set([...seen.secrets, ...found])]
    .filter(({ length }) => length >= SHORTEST)
    .sort((a, b) => b.length - a.length);
  return seen.secrets;
}

function linesOf({ store }: Core, blob: string): string[] {
  const bytes = unlessDamaged(() => store.blobs.read({ blob, sealed: true }));
  // `keepundo check` reports a version that cannot be read. It must not end a conversation.
  if (bytes === DAMAGED || bytes.length > LARGEST_FILE) return [];
  return bytes
    .toString()
    .split("\n")
    .map((line) => line.trim());
}

/** A plain word such as "development" is no secret, unless its name says so. */
function valueIn(line: string): string {
  const [, name = "", double, single, bare] = ASSIGNMENT.exec(line) ?? [];
  const value = double ?? single ?? bare ?? "";
  return /^[a-z]+$/.test(value) && !SECRET_NAME.test(name) ? "" : value;
}

/** The secrets inside a value: a password in an address, a field whose name marks it, and a long mix of letters and digits. */
function piecesOf(line: string): string[] {
  const passwords = Array.from(line.matchAll(URL_PASSWORD), ([, password = ""]) => password);
  const fields = [...line.matchAll(FIELD)].flatMap(([, name = "", value = ""]) =>
    SECRET_NAME.test(name) ? value : [],
  );
  const value = line.slice(line.search(/[=:]/) + 1);
  const words = (value.match(LONG_WORD) ?? []).filter((word) => /\d/.test(word) && /[a-z]/i.test(word));
  return [...passwords, ...fields].flatMap((piece) => [piece, unescape(piece)]).concat(words);
}
