// The real formatters: prettier from this package, ruff and gofmt from PATH.
import { spawnSync } from "node:child_process";
import { extname } from "node:path";
import * as prettier from "prettier";

/** Each formatter's own defaults. */
export const USUAL = {};

export const HOUSE_STYLES = [
  { single: true, indent: 4, width: 120 },
  { single: true, tabs: true, width: 100, bare: true },
  { indent: 4, width: 60 },
  { single: true, indent: 2, width: 70, bare: true },
];

/** Forgets where the author broke lines, so that two layouts of one text come out the same. */
export const CANONICAL = { collapse: true };

const FORMATTERS = {
  ".js": withPrettier,
  ".ts": withPrettier,
  ".yml": withPrettier,
  ".py": ruff,
  ".go": gofmt,
};

export const canFormat = (path) => extname(path) in FORMATTERS;

/** Nothing if the text does not parse. */
export async function format(path, text, style) {
  return FORMATTERS[extname(path)](text, style, path);
}

/** Every file formatted, or nothing if one does not parse. */
export async function formatAll(files, style) {
  const formatted = {};
  for (const [path, text] of Object.entries(files)) {
    formatted[path] = await format(path, text, style);
    if (formatted[path] === undefined) return undefined;
  }
  return formatted;
}

function withPrettier(
  text,
  { single = false, tabs = false, indent = 2, width = 80, bare, collapse },
  filepath,
) {
  const options = {
    filepath,
    singleQuote: single,
    useTabs: tabs,
    tabWidth: indent,
    printWidth: width,
    ...(bare && { semi: false, trailingComma: "none", arrowParens: "avoid" }),
    ...(collapse && { objectWrap: "collapse" }),
  };
  return prettier.format(text, options).catch((error) => {
    if (!error.loc) throw error;
  });
}

function ruff(text, { single, tabs, indent = 4, width = 88, collapse = false }) {
  const settings = [
    `line-length=${width}`,
    `indent-width=${indent}`,
    `format.quote-style="${single ? "single" : "double"}"`,
    `format.indent-style="${tabs ? "tab" : "space"}"`,
    `format.skip-magic-trailing-comma=${collapse}`,
  ];
  return filter(
    "ruff",
    ["format", "--isolated", "--no-cache", ...settings.flatMap((each) => ["--config", each]), "-"],
    text,
  );
}

function gofmt(text) {
  return filter("gofmt", [], text);
}

function filter(program, args, input) {
  const { error, status, stdout } = spawnSync(program, args, { input, encoding: "utf8" });
  if (error) throw new Error(`${program} must be on PATH: ${error.message}`);
  return status === 0 ? stdout : undefined;
}
