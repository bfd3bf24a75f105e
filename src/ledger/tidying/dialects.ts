/** What a kind of file means by its characters. It says just enough to tell a change of layout from a real edit. */
export interface Dialect {
  /** Finds what opens a comment. `/*` and `<!--` run to their closers, and any other to the end of the line. */
  comment?: RegExp;
  /** The quotes of strings that end on their line, and of those that need not. */
  quotes: string[];
  longQuotes: string[];
  /** `'a'` and `"a"` are the same string. */
  eitherQuote?: true;
  /** It is a program: it has names that can be renamed, and a comma before a closing bracket means nothing. */
  isCode?: true;
  /** A line's end parts two statements, unless it lies within brackets. */
  linesEnd?: true;
  /** A line belongs to the nearest one above it that is indented less. */
  indentNests?: true;
  /** `a=b` and `a = b` differ. */
  spacesPart?: true;
  optionalSemicolons?: true;
  /** Formatters add and drop parentheses that change no order of operations. */
  optionalParentheses?: true;
  /** Its family, for the few rules that hold in one language only. */
  name?: "javascript" | "python" | "json" | "css" | "yaml" | "shell" | "make" | "markdown";
}

const SLASHES = /\/\/|\/\*/y;
const HASH = /(?<!\S)#/y;
const BOTH = ['"', "'"];
const TRIPLES = ['"""', "'''"];

const BRACES: Dialect = { comment: SLASHES, quotes: BOTH, longQuotes: ['"""'], isCode: true };
const SCRIPT: Dialect = { comment: HASH, quotes: BOTH, longQuotes: [], linesEnd: true, spacesPart: true };
const MAKE: Dialect = { ...SCRIPT, name: "make", indentNests: true };
const SHELL: Dialect = { ...SCRIPT, name: "shell", quotes: [], longQuotes: BOTH, isCode: true };
/** In a file that is not known, only the width of blanks and of indentation is layout. */
const TEXT: Dialect = { quotes: ['"'], longQuotes: [], indentNests: true, spacesPart: true, linesEnd: true };

const BY_ENDINGS: [endings: string, Dialect][] = [
  [
    "js jsx mjs cjs ts tsx mts cts vue svelte astro",
    {
      ...BRACES,
      name: "javascript",
      longQuotes: ["`"],
      eitherQuote: true,
      optionalSemicolons: true,
      optionalParentheses: true,
    },
  ],
  [
    "py pyi pyw bzl",
    {
      name: "python",
      comment: /#/y,
      quotes: BOTH,
      longQuotes: TRIPLES,
      eitherQuote: true,
      isCode: true,
      linesEnd: true,
      indentNests: true,
      optionalParentheses: true,
    },
  ],
  ["go", { ...BRACES, longQuotes: ["`"], optionalSemicolons: true, optionalParentheses: true }],
  ["rs", { ...BRACES, quotes: [], longQuotes: ['"'] }],
  ["c h cc cpp cxx hh hpp m mm cs java kt kts scala swift dart php groovy gradle zig proto", BRACES],
  ["json jsonc json5", { ...BRACES, name: "json" }],
  [
    "css scss less",
    { ...BRACES, name: "css", comment: /\/\*/y, eitherQuote: true, optionalSemicolons: true },
  ],
  ["rb rake ex exs tf hcl nix r", { comment: HASH, quotes: BOTH, longQuotes: ['"""'], isCode: true }],
  ["sql lua", { comment: /--|\/\*/y, quotes: BOTH, longQuotes: [], isCode: true }],
  ["toml", { comment: HASH, quotes: BOTH, longQuotes: TRIPLES, linesEnd: true }],
  ["yml yaml", { ...SCRIPT, name: "yaml", eitherQuote: true, indentNests: true }],
  ["sh bash zsh", SHELL],
  ["mk makefile gnumakefile", MAKE],
  ["html htm xml svg", { comment: /<!--/y, quotes: ['"'], longQuotes: [] }],
  ["md markdown mdx", { name: "markdown", quotes: [], longQuotes: ["```"], indentNests: true }],
];

const DIALECTS = new Map(
  BY_ENDINGS.flatMap(([endings, dialect]) => endings.split(" ").map((ending) => [ending, dialect] as const)),
);

export function dialectOf(path: string, firstLine = ""): Dialect {
  const ending = /[^./]*$/.exec(path)?.[0].toLowerCase() ?? "";
  const program = /^#!.*\b(?:(python)|(node)|(?:ba|da|z)?sh)[\d.]*\b/.exec(firstLine);
  const byProgram = program?.[1] ? "py" : program?.[2] ? "js" : program ? "sh" : "";
  return DIALECTS.get(ending) ?? DIALECTS.get(byProgram) ?? TEXT;
}

/** Words that are never a name, in any of the languages above. */
export const KEYWORDS: ReadonlySet<string> = new Set(
  `and as assert async await bool boolean break byte case catch char class const continue def default defer del
  delete do double elif else enum except export extends false False final finally float fn for from func function
  if import in instanceof int interface is lambda let long mut new nil None not null NULL number of or pass private
  protected pub public raise return self static string struct super switch this throw true True try typeof undefined
  var void while with yield`.split(/\s+/),
);
