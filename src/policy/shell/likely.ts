// Arguments that PowerShell builds up in a variable: a table to splat, a list or a string that grows, a function's own.
// Types are not tracked, so these are guesses. A command is judged with the guess as well as with an unknown value,
// so a wrong guess never makes a line safer.
import { spend } from "../findings.ts";
import { bind } from "../tools/windows/parameters.ts";
import { ANY_WORDS, isKnown, NEXT_ITEM, PLAIN_VALUE } from "../words.ts";
import { itemsOf } from "./objects.ts";
import { assign, assignLikely, type Likely, type ShellState } from "./scope.ts";
import type { ShellNode, Word } from "./tree.ts";

type NodeOf<Kind> = Extract<ShellNode, { kind: Kind }>;

export function setVariable(node: NodeOf<"set">, scope: ShellState, expand: (word: Word) => string): void {
  const { name, value, isExported, adds } = node;
  const entries = entriesOf(value);
  if (!entries && !adds) return assign(scope, name, expand(value), isExported);
  const { items, splatted }: Likely = adds ? likelyIn(scope, name) : { items: [ANY_WORDS] };
  const likely = entries
    ? { items, splatted: overwritten(splatted ?? [], entries.map(expand)) }
    : { items: grown(items, itemsOf(expand(value))), splatted };
  if (isExported) assign(scope, name, ANY_WORDS, true);
  else assignLikely(scope, name, likely);
}

/** Fills `$args`. The function's named parameters are filled when its body declares them. */
export function enterFunction(scope: ShellState, args: readonly string[]): ShellState {
  for (const name of ["args", "psboundparameters"])
    assignLikely(scope, name, { items: args.flatMap(itemsOf), splatted: args });
  return { ...scope, functionArguments: args };
}

export function fillParameters({ positional, switches }: NodeOf<"parameters">, scope: ShellState): void {
  if (!scope.functionArguments) return;
  const given = bind(scope.functionArguments, {
    positional: positional.join(" "),
    switches: switches.join(" "),
  });
  for (const name of positional.filter((each) => given.has(each)))
    assign(scope, name, given.values(name).join(NEXT_ITEM), false);
}

/** The arguments that a word probably gives, if it is one variable of which more is guessed than known. */
export function likelyArguments(word: Word, scope: ShellState): readonly string[] | undefined {
  const [part, ...others] = word.filter(
    (each) => each.kind !== "effect" && !(each.kind === "text" && each.text === PLAIN_VALUE),
  );
  if (part?.kind !== "variable" || others.length > 0) return undefined;
  const { items, splatted } = likelyIn(scope, part.name);
  if (part.isSplatted) return splatted ?? items.map((item) => PLAIN_VALUE + item);
  const isGuessed = scope.shell.variables.get(part.name)?.likely !== undefined && items.some(isKnown);
  return isGuessed ? [PLAIN_VALUE + items.join(NEXT_ITEM)] : undefined;
}

function likelyIn({ shell, findings }: ShellState, name: string): Likely {
  const { value = ANY_WORDS, likely } = shell.variables.get(name) ?? {};
  if (!likely) return { items: value === "" ? [] : itemsOf(value) };
  for (const word of [...likely.items, ...(likely.splatted ?? [])]) spend(findings, 0, word.length + 1);
  return likely;
}

function entriesOf(word: Word): Word[] | undefined {
  const [part, ...others] = word.filter(({ kind }) => kind !== "effect" && kind !== "block");
  return part?.kind === "table" && others.length === 0 ? part.entries : undefined;
}

function overwritten(entries: readonly string[], added: readonly string[]): string[] {
  const keyOf = (entry: string) => entry.split(":", 1)[0]?.toLowerCase();
  const keys = new Set(added.map(keyOf));
  return [...entries.filter((entry) => !keys.has(keyOf(entry))), ...added];
}

/** One value is taken for a string, and no list, if a space or a slash stands where the two meet. */
function grown(items: readonly string[], added: readonly string[]): string[] {
  const [first = "", next = ""] = [items[0], added[0]];
  const isString =
    items.length === 1 && added.length === 1 && /[\s/\\]/.test(first.slice(-1) + next.slice(0, 1));
  return isString ? [first + next] : [...items, ...added];
}
