import { readFileSync, statSync } from "node:fs";
import {
  applyEdits,
  findNodeAtLocation,
  getNodeValue,
  modify,
  type Node,
  parse,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "jsonc-parser";
import type { z } from "zod";
import { shallow } from "../../disk/config-file.ts";
import { Fault } from "../../fault.ts";

const BOM = "\ufeff";
const MAX_BYTES = 1024 * 1024;
const HINT = "Fix that line; `keepundo config schema` lists the settings.";

/** The text of a file that people edit. One that is not there is empty. */
export function readConfigText(file: string): string {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) return "";
  if (stats.isFile() && stats.size <= MAX_BYTES) return shallow(file, readFileSync(file, "utf8"));
  throw new Fault("bad-config", `${file} is not a regular file of at most 1 MB.`, "Remove it or replace it.");
}

/** What is left of a faulty file once each value that the schema objects to is dropped. */
export function salvage<T>(text: string, schema: z.ZodType<T>): T | undefined {
  let value: unknown = parse(text.replace(BOM, " "), [], { allowTrailingComma: true }) ?? {};
  for (let tries = 0; tries < 20; tries++) {
    const result = schema.safeParse(value);
    const [issue] = result.error?.issues ?? [];
    if (!issue || pathOf(issue).length === 0) return result.data;
    value = without(value, pathOf(issue));
  }
  return undefined;
}

function without(value: unknown, [first, ...rest]: (string | number)[]): unknown {
  const members = Object.entries(value ?? {}).flatMap(([key, member]): [string, unknown][] =>
    key !== String(first) ? [[key, member]] : rest.length > 0 ? [[key, without(member, rest)]] : [],
  );
  return Array.isArray(value) ? members.map(([, member]) => member) : Object.fromEntries(members);
}

function pathOf(issue: z.core.$ZodIssue): (string | number)[] {
  const path = [...issue.path, ...(issue.code === "unrecognized_keys" ? issue.keys.slice(0, 1) : [])];
  return path.filter((key) => typeof key !== "symbol");
}

/** Parses JSON with comments. Any fault names the file and the line. */
export function parseConfig<T>(file: string, text: string, schema: z.ZodType<T>): T {
  const json = text.replace(/^\ufeff/, " ");
  const fail = (offset: number, problem: string): never => {
    throw new Fault("bad-config", `${file}:${json.slice(0, offset).split("\n").length}: ${problem}.`, HINT);
  };
  if (json.includes("\0")) fail(0, "this file is not UTF-8 (it looks like UTF-16). Save it as UTF-8");
  const errors: ParseError[] = [];
  const tree = parseTree(json, errors, { allowTrailingComma: true, allowEmptyContent: true });
  for (const { offset, error } of errors)
    fail(
      offset,
      `not valid JSON: ${printParseErrorCode(error)
        .replace(/\B[A-Z]/g, " $&")
        .toLowerCase()}`,
    );
  const repeated = tree && repeatedKey(tree);
  if (repeated) fail(repeated.offset, `the key "${repeated.value}" is there twice`);

  const result = schema.safeParse(tree ? getNodeValue(tree) : {});
  const [issue] = result.error?.issues ?? [];
  if (result.success) return result.data;
  if (!issue) throw result.error;
  const path = pathOf(issue);
  const node = tree && findNodeAtLocation(tree, path);
  const problem =
    issue.code === "unrecognized_keys"
      ? `unknown key "${path.join(".")}" for this file`
      : `${path.join(".") || "the file"}: ${issue.message}`;
  return fail((node?.parent?.type === "property" ? node.parent : node)?.offset ?? 0, problem);
}

/** Sets one value, or with `undefined` removes it, and keeps the comments and the layout of the rest. */
export function withValue(text: string, path: (string | number)[], value: unknown): string {
  const [bom, json] = text.startsWith(BOM) ? [BOM, text.slice(1)] : ["", text];
  const tree = parseTree(json, [], { allowTrailingComma: true });
  if (value === undefined && !(tree && findNodeAtLocation(tree, path))) return text;
  const indent = /^[ \t]+(?=")/m.exec(json)?.[0] ?? "  ";
  const formattingOptions = {
    insertSpaces: indent !== "\t",
    tabSize: indent.length,
    insertFinalNewline: !tree,
  };
  const base = tree ? json : `${json}${json.trim() && !json.endsWith("\n") ? "\n" : ""}{}`;
  return bom + applyEdits(base, modify(base, path, value, { formattingOptions }));
}

function repeatedKey(node: Node): Node | undefined {
  const keys =
    node.type === "object" ? (node.children ?? []).flatMap((property) => property.children?.[0] ?? []) : [];
  const seen = new Set<unknown>();
  return (
    keys.find(({ value }) => seen.size === seen.add(value).size) ??
    node.children?.map(repeatedKey).find(Boolean)
  );
}
