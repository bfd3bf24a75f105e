// The built library in a process of its own, which does what it is sent. `fault` is for inject.c.
import { on } from "node:events";
import { writeSync } from "node:fs";
import { openWorkspace } from "../../dist/lib/index.js";

// The programs that it starts are left alone.
delete process.env.LD_PRELOAD;
const open = new Map();

async function work({ root, home, method, request }) {
  if (method === "memory") return (globalThis.gc(), process.memoryUsage());
  if (method === "close") {
    const workspace = open.get(root);
    open.delete(root);
    return workspace?.close();
  }
  if (!open.has(root)) open.set(root, await openWorkspace(root, { home }));
  return open.get(root).call(method, request);
}

for await (const [{ fault, ...order }] of on(process, "message")) {
  if (fault) process.env.FAULT = fault;
  const reply = await work(order).then(
    (answer) => ({ answer }),
    ({ name, code, message, stack }) => ({ error: { name, code, message, stack } }),
  );
  delete process.env.FAULT;
  // Behind the calls, on their own channel, so that a kill is known to have come before it or after.
  writeSync(3, `=${JSON.stringify(reply)}\n`);
}
