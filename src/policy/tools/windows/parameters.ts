// Gives a cmdlet's arguments to its parameters, as PowerShell does: by any case, alias or prefix, or by position.
import { itemsOf } from "../../shell/objects.ts";
import { splitOnSpace } from "../../words.ts";

/** Each is a list with spaces between. Aliases follow a name after `|`. */
export interface Parameters {
  /** In the order of their positions. */
  positional: string;
  valued?: string;
  switches?: string;
  /** Those that the file system adds. A prefix means one of them only if it fits no other. */
  added?: Parameters;
}

export interface Bound {
  /** By a parameter's first name. A switch that is set to `$false` is not given. */
  has(name: string): boolean;
  /** The items of all that these parameters are given. */
  values(names: string): string[];
  /** PowerShell would refuse a word, or it is not understood. */
  isUnclear: boolean;
}

interface Parameter {
  name: string;
  spellings: string[];
  isSwitch: boolean;
}

const COMMON: Parameters = {
  positional: "",
  valued: `ErrorAction|ea WarningAction|wa InformationAction|infa ProgressAction|proga OutBuffer|ob
    ErrorVariable|ev WarningVariable|wv InformationVariable|iv OutVariable|ov PipelineVariable|pv`,
  switches: "Verbose|vb Debug|db WhatIf|wi Confirm|cf",
};

export function bind(words: readonly string[], parameters: Parameters): Bound {
  const given = new Map<string, string[]>();
  const give = (name: string, word: string) => {
    const items = given.get(name) ?? [];
    for (const item of itemsOf(word)) items.push(item);
    given.set(name, items);
  };
  const operands: string[] = [];
  let isUnclear = false;
  for (let index = 0; index < words.length; index++) {
    const word = words[index] ?? "";
    if (!word.startsWith("-")) {
      if (itemsOf(word)[0] !== "--") operands.push(word);
      continue;
    }
    const [written = "", attached] = word.slice(1).split(/:(.*)/s);
    const parameter =
      named(written, parameters) ??
      (parameters.added && named(written, parameters.added)) ??
      named(written, COMMON);
    if (parameter) give(parameter.name, attached ?? (parameter.isSwitch ? "True" : (words[++index] ?? "")));
    else isUnclear = true;
  }

  const positions = splitOnSpace(parameters.positional).map(firstName);
  const isTaken = (name: string) =>
    given.has(name) || (given.has("LiteralPath") && /^(File)?Path$/.test(name));
  const open = positions.filter((name) => !isTaken(name));
  isUnclear ||= operands.length > open.length;
  // One too many is an error. It still counts, as in `rd /s /q C:\`.
  for (const [index, operand] of operands.entries()) give(open[index] ?? positions.at(-1) ?? "", operand);
  return {
    has: (name) => given.has(name) && !/^(False|0)$/.test(given.get(name)?.[0] ?? ""),
    values: (names) => splitOnSpace(names).flatMap((name) => given.get(name) ?? []),
    isUnclear,
  };
}

function named(written: string, parameters: Parameters): Parameter | undefined {
  const wanted = written.toLowerCase();
  const all = listOf(parameters);
  const starting = all.filter(({ spellings }) => spellings.some((each) => each.startsWith(wanted)));
  return (
    all.find(({ spellings }) => spellings.includes(wanted)) ??
    (starting.length === 1 ? starting[0] : undefined)
  );
}

const lists = new WeakMap<Parameters, Parameter[]>();

function listOf(parameters: Parameters): Parameter[] {
  const { positional, valued = "", switches = "" } = parameters;
  const read = (list: string, isSwitch: boolean) =>
    splitOnSpace(list).map((entry) => ({
      name: firstName(entry),
      spellings: entry.toLowerCase().split("|"),
      isSwitch,
    }));
  const list = lists.get(parameters) ?? [...read(`${positional} ${valued}`, false), ...read(switches, true)];
  lists.set(parameters, list);
  return list;
}

function firstName(entry: string): string {
  return entry.split("|")[0] ?? "";
}
