/**
 * Adds to and removes from a JSON text, touching no other byte. jsonc-parser's own `modify` reformats the
 * neighbouring lines and drops the comments between members.
 */
import { createScanner, type Node } from "jsonc-parser";

/** Appends `value` to an array, or under `key` to an object, in the layout that the text already has. */
export function append(text: string, container: Node, value: unknown, key?: string): string {
  const close = endOf(container) - 1;
  const at = text.slice(0, close).trimEnd().length; // After any comment, so that it stays on its line.
  const last = container.children?.at(-1);
  const label = key === undefined ? "" : `${JSON.stringify(key)}: `;
  const eol = text.includes("\r\n") ? "\r\n" : "\n";
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const outer = indentAt(text, container.offset);
  const closesOnOwnLine = text.slice(at, close).includes("\n");
  const startsOwnLine = last && text.slice(container.offset, last.offset).includes("\n");
  const indent = eol + (startsOwnLine ? indentAt(text, last.offset) : outer + unit);
  const block = indent + label + JSON.stringify(value, null, unit).replaceAll("\n", indent);

  if (!last) return splice(text, at, at, closesOnOwnLine ? block : block + eol + outer);
  const member = closesOnOwnLine ? block : ` ${label}${JSON.stringify(value)}`;
  if (commaAfter(text, last) !== undefined) return splice(text, at, at, `${member},`);
  return splice(splice(text, at, at, member), endOf(last), endOf(last), ",");
}

/** Removes an array's element or an object's property. It takes back `append` exactly. */
export function remove(text: string, member: Node): string {
  const siblings = member.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(member) - 1];
  const comma = commaAfter(text, member);
  const rest = comma === undefined ? text : splice(text, comma, comma + 1, "");
  const end = endOf(member);
  const start = text.slice(0, member.offset).trimEnd().length;

  if (
    /[[{]/.test(text.charAt(start - 1)) &&
    start - 1 === member.parent?.offset &&
    /^\s*[\]}]/.test(rest.slice(end))
  ) {
    return rest.slice(0, start) + rest.slice(end).trimStart();
  }
  // A line comment ahead of the member must keep the line break that ends it.
  const endsLine = /^[ \t]*\r?\n/.test(rest.slice(end)) || !text.slice(start, member.offset).includes("\n");
  const without = splice(rest, endsLine ? start : member.offset, end, "");
  const spare = comma === undefined && previous ? commaAfter(text, previous) : undefined;
  return spare === undefined ? without : splice(without, spare, spare + 1, "");
}

function commaAfter(text: string, member: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(member));
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1))?.[0] ?? "";
}

function endOf(node: Node): number {
  return node.offset + node.length;
}

function splice(text: string, from: number, to: number, insert: string): string {
  return text.slice(0, from) + insert + text.slice(to);
}
