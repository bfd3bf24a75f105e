// Follows a script as the shell would, but runs nothing. Each function returns what its part prints.
import { read, write } from "../access.ts";
import { record, spend } from "../findings.ts";
import { isStream } from "../places.ts";
import { ask, blocked } from "../verdict.ts";
import { fromWindows } from "../windows-paths.ts";
import { ANY_WORDS, isKnown, UNKNOWN } from "../words.ts";
import { expand } from "./expand.ts";
import { invokeTyped } from "./invoke.ts";
import { enterFunction, fillParameters, likelyArguments, setVariable } from "./likely.ts";
import { itemsOf, outputOf, someOf } from "./objects.ts";
import { treeOf } from "./read.ts";
import {
  apart,
  assign,
  branch,
  cwdOf,
  later,
  repeat,
  type ShellState,
  setArguments,
  subshell,
} from "./scope.ts";
import type { Command, ShellNode, Redirect, Word } from "./tree.ts";

export function walkScript(source: string, scope: ShellState): string {
  spend(scope.findings, 0, source.length);
  if (!isKnown(source)) record(scope.findings, ask("runs a script that is not known before it runs"));
  return walk(treeOf(source, scope.shell.name, scope.depth), scope);
}

function walk(node: ShellNode, scope: ShellState): string {
  spend(scope.findings, 1, 0);
  switch (node.kind) {
    case "command":
      return command(node, { ...scope, depth: node.depth });
    case "sequence":
      return node.nodes.map((child) => walk(child, scope)).join("");
    case "pipeline":
      return pipeline(node.nodes, scope);
    case "subshell":
      return walk(node.body, subshell(scope));
    case "redirected":
      return redirected(node.redirects, scope, (inner) => walk(node.body, inner));
    case "maybe":
      branch(scope, () => walk(node.body, scope));
      return anyOutput(scope);
    case "loop":
      repeat(scope, () => walk(node.body, scope));
      return anyOutput(scope);
    case "for":
      branch(scope, () => {
        for (const value of valuesOf(node.words, scope)) {
          assign(scope, node.name, value, false);
          repeat(scope, () => walk(node.body, scope));
        }
      });
      return anyOutput(scope);
    case "print": {
      const objects = valuesOf([node.word], scope);
      return outputOf(node.isPartial ? someOf(objects) : objects);
    }
    case "set":
      setVariable(node, scope, (word) => expand(word, scope, walk).join(" "));
      return "";
    case "parameters":
      fillParameters(node, scope);
      return "";
    case "function":
      return define(node.name, node.body, scope);
    case "words":
      expandAll(node.words, scope);
      return "";
    case "numbers":
      if (!expandAll(node.words, scope).every((word) => /^-?\d*$/.test(word))) {
        record(scope.findings, ask("calculates with a value that may hold a command"));
      }
      return "";
    case "opaque":
      record(scope.findings, ask(node.does));
      return UNKNOWN;
  }
}

function pipeline(stages: ShellNode[], scope: ShellState): string {
  return stages.reduce((input, stage) => walk(stage, { ...apart(scope), input }), scope.input) ?? "";
}

function anyOutput(scope: ShellState): string {
  return scope.shell.name === "powershell" ? outputOf([ANY_WORDS]) : UNKNOWN;
}

function command(node: Command, scope: ShellState): string {
  const expanded = node.words.map((word) => expand(word, scope, walk));
  const guesses =
    scope.shell.name === "powershell" ? node.words.map((word) => likelyArguments(word, scope)) : [];
  const words = expanded.flat();
  const [name] = words;
  return redirected(node.redirects, scope, (outer) => {
    const inner = name !== undefined && node.assignments.length > 0 ? subshell(outer) : outer;
    for (const { name: variable, value } of node.assignments) {
      assign(inner, variable, expand(value, inner, walk).join(" "), name !== undefined);
    }
    if (name === undefined) return "";
    if (guesses.some((guess) => guess !== undefined)) {
      const trial = subshell(inner);
      call(
        expanded.flatMap((fields, index) => guesses[index] ?? fields),
        node.source,
        trial,
        trial,
      );
    }
    return call(words, node.source, inner, outer);
  });
}

function call(words: string[], source: string, scope: ShellState, shellScope: ShellState): string {
  const [name = "", ...args] = words;
  const body = scope.shell.functions.get(scope.shell.name === "bash" ? name : name.toLowerCase());
  if (body) callFunction(body, args, scope);
  return invokeTyped(words, { scope, shellScope, prefix: [], source, walkScript });
}

function redirected(redirects: Redirect[], scope: ShellState, run: (scope: ShellState) => string): string {
  let { input } = scope;
  for (const redirect of redirects) {
    const words = valuesOf([redirect.word], scope);
    if (redirect.descriptor === 0) input = redirect.kind === "text" ? words.join(" ") : UNKNOWN;
    if (redirect.kind === "text") continue;
    const access = redirect.kind === "read" ? read : write;
    for (const word of words.filter((word) => !isStream(word))) {
      const [{ findings, shell }, cwd] = [scope, cwdOf(scope)];
      access({ findings, cwd }, shell.name === "bash" ? word : fromWindows(word, cwd, findings.paths));
    }
  }
  const output = run({ ...scope, input });
  return redirects.some((redirect) => redirect.descriptor === 1) ? UNKNOWN : output;
}

function define(name: string, body: ShellNode, scope: ShellState): string {
  // PowerShell starts no process for a function.
  const isBomb = scope.shell.name !== "powershell" && callsOf(name, body) >= 2;
  record(scope.findings, isBomb ? blocked("is a fork bomb") : ask("defines a function"));
  walk(body, later(scope));
  spend(scope.findings, scope.shell.functions.size, 0);
  scope.shell.functions = new Map(scope.shell.functions).set(name, body);
  return "";
}

/** Calls within a function are not followed, so recursion ends. Each body is walked where it is defined. */
function callFunction(body: ShellNode, args: string[], scope: ShellState): void {
  const inner = { ...scope, shell: { ...scope.shell, functions: new Map() } };
  setArguments(inner, args);
  walk(body, scope.shell.name === "powershell" ? enterFunction(inner, args) : inner);
}

/** How often a body surely calls `name`. Any condition in it may end the recursion, so none counts then. */
function callsOf(name: string, node: ShellNode): number {
  switch (node.kind) {
    case "command": {
      const [first] = node.words[0] ?? [];
      return first?.kind === "text" && first.text === name ? 1 : 0;
    }
    case "sequence":
    case "pipeline":
      return node.nodes.reduce((sum, child) => sum + callsOf(name, child), 0);
    case "subshell":
    case "redirected":
      return callsOf(name, node.body);
    default:
      return -Infinity;
  }
}

function expandAll(words: Word[], scope: ShellState): string[] {
  return words.flatMap((word) => expand(word, scope, walk));
}

/** The same, with PowerShell's lists taken apart. */
function valuesOf(words: Word[], scope: ShellState): string[] {
  const values = expandAll(words, scope);
  return scope.shell.name === "powershell" ? values.flatMap(itemsOf) : values;
}
