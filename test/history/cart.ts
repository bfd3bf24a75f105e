/** A small module in parts, so that a test can say what each author does to it. */
export const TOTAL = `export function total(items) {
  const sub = items.reduce((sum, item) => sum + item.price, 0);
  const tax = sub * 0.2;
  return sub + tax;
}
`;

export const COUNT = `export function count(items) {
  return items.filter((item) => item.quantity > 0).length;
}
`;

export const LABEL = `export function label(item) {
  const name = item.name.trim();
  return name + ' x ' + item.quantity;
}
`;

export const module = (...functions: string[]) => functions.join("\n");
export const CART = module(TOTAL, COUNT, LABEL);

/** The agent's edits: one replaces a line, one adds a line, one deletes a line. */
export const taxed = (text: string) => text.replace("sub * 0.2", "Math.round(sub * rate())");
export const logged = (text: string) =>
  text.replace("  return sub + tax;", "  console.log('total', sub);\n$&");
export const untaxed = (text: string) => text.replace("  const tax = sub * 0.2;\n", "");

export const restyled = (text: string) =>
  text.replaceAll("'", '"').replace(/^ +/gm, (indent) => "\t".repeat(indent.length / 2));
export const renamed = (text: string) => text.replace(/\bsub\b/g, "net");
export const wrapped = (text: string) =>
  text.replace(/(function total.*\n)([^]*?)^\}/m, (_, head, body) => {
    const [unit] = /^\s+/.exec(body)!;
    return `${head}${unit}if (items) {\n${body.replace(/^(?=.)/gm, unit)}${unit}}\n}`;
  });
export const totalIn = (text: string) => /export function total[^]*?^\}\r?\n/m.exec(text)![0];
export const withoutTotal = (text: string) => text.replace(totalIn(text), "").trim() + "\n";
export const moved = (text: string) => module(withoutTotal(text), totalIn(text));
