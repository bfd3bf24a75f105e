import { deeper } from "../limits.ts";
import type { ShellNode } from "../shell/tree.ts";

/** PowerShell takes typographic dashes and quotes for plain ones. These go inside a character class. */
export const DASH = "\\-\u2013-\u2015";
export const SINGLE_QUOTE = "'\u2018-\u201B";
export const DOUBLE_QUOTE = '"\u201C-\u201E';

const SPACE = /[^\S\r\n]+|\u0085|`(?:\r\n|\s)|#[^\r\n]*|<#[^]*?(?:#>|$)/y;
const LINE_ENDS = /[\r\n]+/y;

export class BadSyntax extends Error {}

/** The parts of the grammar that words and expressions hold in their turn. */
export interface Statements {
  /** Up to and with `closer`. */
  list(scanner: Scanner, closer: string): ShellNode;
  one(scanner: Scanner): ShellNode;
}

/** A place in a script. PowerShell's tokens depend on what is being read, so each part of the grammar takes its own. */
export class Scanner {
  readonly source: string;
  readonly statements: Statements;
  at = 0;
  depth: number;
  /** The lists of statements that are being read, the outermost first. */
  readonly open: ShellNode[][] = [];

  constructor(source: string, depth: number, statements: Statements) {
    this.source = source;
    this.depth = depth;
    this.statements = statements;
  }

  get isAtEnd(): boolean {
    return this.at >= this.source.length;
  }

  /** What comes next, if it is this text or fits this sticky pattern. */
  sees(token: RegExp | string): string | undefined {
    if (typeof token === "string") return this.source.startsWith(token, this.at) ? token : undefined;
    token.lastIndex = this.at;
    return token.exec(this.source)?.[0];
  }

  take(token: RegExp | string): string | undefined {
    const found = this.sees(token);
    this.at += found?.length ?? 0;
    return found;
  }

  expect(token: RegExp | string): string {
    return this.take(token) ?? this.fail();
  }

  /** These two move only if the token is there. */
  takeAfterSpace(token: string): string | undefined {
    const start = this.at;
    const found = this.skipSpace().take(token);
    if (found === undefined) this.at = start;
    return found;
  }

  takeAfterLines(token: RegExp | string): string | undefined {
    const start = this.at;
    const found = this.skipLines().take(token);
    if (found === undefined) this.at = start;
    return found;
  }

  skipSpace(): this {
    while (this.take(SPACE));
    return this;
  }

  skipLines(): this {
    while (this.skipSpace().take(LINE_ENDS));
    return this;
  }

  nested<T>(read: () => T): T {
    const { depth } = this;
    this.depth = deeper(depth);
    const result = read();
    this.depth = depth;
    return result;
  }

  fail(): never {
    throw BAD_SYNTAX;
  }
}

/** Made once, since a script may have a fault on every line. */
const BAD_SYNTAX = new BadSyntax();
