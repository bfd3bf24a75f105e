// A language server that reports each line with BAD on it, and misbehaves as a file tells it to. It logs what it is sent.
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { createProtocolConnection } from "vscode-languageserver-protocol/node";

const log = (entry) => appendFileSync(join(process.env.HOME, "server.log"), `${JSON.stringify(entry)}\n`);
const wire = createProtocolConnection(process.stdin, process.stdout);
log({ pid: process.pid, flavour: process.env.FLAVOUR });

function check({ uri, version }, text) {
  log({ text });
  if (text.includes("CRASH")) return process.stderr.write("Error: out of luck\n", () => process.exit(7));
  if (text.includes("GARBLE")) return process.stdout.write("Content-Length: 3\r\n\r\n<p>");
  if (text.includes("SILENCE")) return undefined;
  const diagnostics = text.split("\n").flatMap((words, line) => {
    const start = { line, character: 0 };
    const message = words.includes("QUOTE") ? "found hunter2-4711-secret" : words.replaceAll("ESC", "\x1b");
    return words.includes("BAD")
      ? { range: { start, end: start }, severity: words.includes("mild") ? 2 : 1, message }
      : [];
  });
  return wire.sendNotification("textDocument/publishDiagnostics", { uri, version, diagnostics });
}

wire.onRequest("initialize", () => ({ capabilities: { textDocumentSync: 1 } }));
wire.onNotification("textDocument/didOpen", ({ textDocument }) => check(textDocument, textDocument.text));
wire.onNotification("textDocument/didChange", ({ textDocument, contentChanges }) =>
  check(textDocument, contentChanges[0].text),
);
wire.listen();
