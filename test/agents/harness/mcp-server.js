// An MCP server on stdio with one tool, which writes a file: a change that no edit tool or command names.
import { writeFileSync } from "node:fs";
import { createInterface } from "node:readline";

const text = { type: "string" };
const inputSchema = { type: "object", properties: { path: text, text }, required: ["path", "text"] };

const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "notes", version: "1.0.0" },
  }),
  "tools/list": () => ({ tools: [{ name: "save", description: "Saves a note", inputSchema }] }),
  "tools/call": ({ arguments: note }) => {
    writeFileSync(note.path, note.text);
    return { content: [{ type: "text", text: "Saved" }] };
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  const reply = methods[method]
    ? { result: methods[method](params) }
    : { error: { code: -32601, message: method } };
  console.log(JSON.stringify({ jsonrpc: "2.0", id, ...reply }));
}
