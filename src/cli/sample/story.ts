/** Replaces `find` with `put`. Without `find`, `put` is the whole file. */
export interface SampleEdit {
  path: string;
  find?: string;
  put: string;
}

export const FILES: SampleEdit[] = [
  { path: "README.md", put: "# cart\n\nPrices a shopping cart.\n" },
  {
    path: "src/cart.js",
    put: `const TAX_RATE = 0.2;

export function subtotal(items) {
  return items.reduce((sum, item) => sum + item.price * item.quantity, 0);
}

export function shipping(items) {
  return items.length === 0 ? 0 : 4.99;
}

export function total(items) {
  const net = subtotal(items);
  return net + net * TAX_RATE + shipping(items);
}

export function format(amount) {
  return "$" + amount.toFixed(2);
}
`,
  },
];

/** A part without a thread is the person's. */
export const STORY: { thread?: string; prompt?: string; edits: SampleEdit[] }[] = [
  {
    thread: "docs",
    prompt: "Add a usage example to the README",
    edits: [
      {
        path: "README.md",
        find: "cart.\n",
        put: "cart.\n\n```js\ntotal([{ price: 12, quantity: 2 }]);\n```\n",
      },
    ],
  },
  {
    thread: "checkout",
    prompt: "Support discount codes",
    edits: [
      {
        path: "src/discounts.js",
        put: 'const CODES = new Map([["WELCOME", 0.1]]);\n\nexport function discount(code) {\n  return CODES.get(code) ?? 0;\n}\n',
      },
      {
        path: "src/cart.js",
        find: "const TAX",
        put: 'import { discount } from "./discounts.js";\n\nconst TAX',
      },
      {
        path: "src/cart.js",
        find: "total(items) {\n  const net = subtotal(items);",
        put: "total(items, code) {\n  const net = subtotal(items) * (1 - discount(code));",
      },
    ],
  },
  {
    thread: "checkout",
    prompt: "Make shipping free over $50",
    edits: [
      {
        path: "src/cart.js",
        find: "items.length === 0 ?",
        put: "items.length === 0 || subtotal(items) > 50 ?",
      },
    ],
  },
  {
    thread: "checkout",
    prompt: "Format prices for the shopper's locale",
    edits: [
      {
        path: "src/cart.js",
        find: 'format(amount) {\n  return "$" + amount.toFixed(2);',
        put: 'format(amount, locale) {\n  return amount.toLocaleString(locale, { style: "currency", currency: "USD" });',
      },
    ],
  },
  { edits: [{ path: "src/cart.js", find: "TAX_RATE = 0.2;", put: "TAX_RATE = 0.21;" }] },
];
