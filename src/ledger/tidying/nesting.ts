import { beside, indentOf, isListItem, type Lexed, LINE_END, type Row } from "./tokens.ts";

// Where indentation carries meaning, as in Python and YAML, a line that changes its block has been edited.

const parents = new WeakMap<Lexed, Map<Row, Row | undefined>>();

/**
 * Whether `rows`, whose tokens all have twins, and the statement after them are still in the blocks that they were in.
 * A block that was put around them all, or taken away, changes nothing, and a definition may move anywhere.
 */
export function keepsNesting(rows: readonly Row[]): boolean {
  const own = new Set(rows.filter(isStatement));
  const newParents = new Map<Row | undefined, Row | undefined>();
  for (const row of own) {
    const [parent, twin] = [parentOf(row), twinOf(row)];
    if (!twin || !isStatement(twin)) continue;
    const isOutermost = !parent || !own.has(parent);
    if (isOutermost && /^(?:def|class|async|@)$/.test(row.tokens[0]?.key ?? "")) continue;
    if (newParents.has(parent) && newParents.get(parent) !== parentOf(twin)) return false;
    newParents.set(parent, parentOf(twin));
    if (twinOf(lastingParent(row)) !== lastingParent(twin)) return false;
  }
  const twins = new Set(Array.from(own, twinOf));
  const last = [...own].at(-1);
  const [next, nextNow] = [statementAfter(last), statementAfter(twinOf(last))];
  const isUnder = (row: Row | undefined, block: ReadonlySet<Row | undefined>): boolean =>
    row !== undefined && parentOf(row) !== undefined && block.has(parentOf(row));
  return next && twinOf(next) !== nextNow
    ? !isUnder(nextNow, twins) || isUnder(next, own)
    : isUnder(next, own) === isUnder(nextNow, twins);
}

/** Whether `rows` are all that a new block holds, so that it would be empty without them. */
export function fillsNewBlock(rows: readonly Row[]): boolean {
  const statements = rows.filter(isStatement);
  const parent = statements[0] && parentOf(statements[0]);
  const next = statementAfter(statements.at(-1));
  if (!parent || twinOf(parent) || statementAfter(parent) !== statements[0]) return false;
  return !next || depthOf(next) <= depthOf(parent);
}

/** The nearest block around a row that the other version has too. */
function lastingParent(row: Row): Row | undefined {
  let parent = parentOf(row);
  while (parent && !twinOf(parent)) parent = parentOf(parent);
  return parent;
}

function twinOf(row: Row | undefined): Row | undefined {
  return row?.tokens[0]?.twin?.row;
}

function statementAfter(row: Row | undefined): Row | undefined {
  for (let at = (row?.number ?? 0) + 1, next; (next = row?.file.rows[at]); at++)
    if (isStatement(next)) return next;
  return undefined;
}

function isStatement({ tokens: [first], inString, file }: Row): boolean {
  if (!first || inString || first.kind === "comment") return false;
  if (!file.dialect.linesEnd) return true;
  let before = beside(first, -1);
  while (before?.kind === "comment") before = beside(before, -1);
  return !before || before.key === LINE_END;
}

/** YAML's list items may stand level with their key. */
function depthOf(row: Row): number {
  return indentOf(row).length + Number(isListItem(row)) / 2;
}

function parentOf(row: Row): Row | undefined {
  let known = parents.get(row.file);
  if (!known) {
    parents.set(row.file, (known = new Map()));
    let above: Row | undefined;
    for (const each of row.file.rows.filter(isStatement)) {
      while (above && depthOf(above) >= depthOf(each)) above = known.get(above);
      known.set(each, above);
      above = each;
    }
  }
  return known.get(row);
}
