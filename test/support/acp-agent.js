// A small agent that speaks the Agent Client Protocol, and does what each line of a prompt says.
import { exec } from "node:child_process";
import { randomUUID } from "node:crypto";
import { appendFileSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

const has = (flag) => process.argv.includes(flag);
const fileOf = (session) => join(process.env.HOME, `session-${session}.json`);
const load = (session) => JSON.parse(readFileSync(fileOf(session), "utf8"));
const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
const answers = new Map();
let sessionId, cancel, servers;

const update = (sessionUpdate, fields) =>
  send({ method: "session/update", params: { sessionId, update: { sessionUpdate, ...fields } } });
const say = (text) => update("agent_message_chunk", { content: { type: "text", text } });

function save(prompts, session = randomUUID()) {
  writeFileSync(fileOf(session), JSON.stringify(prompts));
  return { sessionId: session };
}

async function tool(call, asks, work) {
  const toolCall = { toolCallId: randomUUID(), ...call };
  update("tool_call", toolCall);
  const options = ["allow_always", "allow_once", "reject_once"].map((kind) => ({
    kind,
    name: kind,
    optionId: kind,
  }));
  if (asks)
    send({
      id: toolCall.toolCallId,
      method: "session/request_permission",
      params: { sessionId, toolCall, options },
    });
  const allowed =
    !asks ||
    (await new Promise((answer) => answers.set(toolCall.toolCallId, answer))).outcome.optionId ===
      "allow_once";
  const text = allowed ? await work() : undefined;
  const content = text ? [{ type: "content", content: { type: "text", text } }] : undefined;
  update("tool_call_update", {
    toolCallId: toolCall.toolCallId,
    status: allowed ? "completed" : "failed",
    content,
  });
}

const command = (asks) => (line) =>
  tool(
    { kind: "execute", title: line, rawInput: { command: line } },
    asks,
    () => new Promise((done) => exec(line, (_, output) => done(output))),
  );

const MOVES = {
  say: (text) => say(text.replaceAll("\\n", "\n")),
  think: (text) => update("agent_thought_chunk", { content: { type: "text", text } }),
  /** Says a file's content, a few characters at a time. */
  async recite(path) {
    for (const piece of readFileSync(path, "utf8").match(/.{1,7}/gs)) await sleep(70, say(piece));
  },
  /** Says a file of the home folder. */
  reply: (name) => say(readFileSync(join(process.env.HOME, name), "utf8")),
  read: (path) =>
    tool(
      { kind: "read", title: `Read ${path}`, locations: [{ path: resolve(path) }] },
      true,
      () => void say(readFileSync(path, "utf8")),
    ),
  /** Puts a file's first line in a command. */
  quote: (path) => command(true)(`echo ${readFileSync(path, "utf8").split("\n")[0]}`),
  recall: () => say(`I have heard: ${JSON.stringify(load(sessionId).slice(0, -1))}`),
  plan: (steps) =>
    update("plan", {
      entries: steps
        .split(", ")
        .map((content, index) => ({ content, priority: "low", status: index ? "pending" : "completed" })),
    }),
  write(words) {
    const [name, ...rest] = words.split(" ");
    const [path, newText] = [resolve(name), `${rest.join(" ")}\n`];
    const oldText = existsSync(path) ? readFileSync(path, "utf8") : null;
    return tool(
      { kind: "edit", title: `Write ${name}`, content: [{ type: "diff", path, oldText, newText }] },
      true,
      () => writeFileSync(path, newText),
    );
  },
  run: command(true),
  unasked: command(false),
  /** Writes first, and says so afterwards. */
  belatedly(path) {
    writeFileSync(path, "late\n");
    update("tool_call", {
      toolCallId: path,
      kind: "edit",
      title: path,
      status: "completed",
      locations: [{ path: resolve(path) }],
    });
  },
  silently: (path) => writeFileSync(path, "unreported\n"),
  /** Thinks until a file exists. */
  async until(path) {
    writeFileSync(`${path}.awaited`, "");
    while (!existsSync(path)) await sleep(10);
  },
  print: (line) => process.stdout.write(`${line}\n`),
  crash: () => new Promise(() => process.stderr.write("Error: out of luck\n", () => process.exit(7))),
  /** Until it is cancelled. */
  wait: () => new Promise((done) => (cancel = done)),
  hang: () => new Promise(() => setInterval(() => {}, 1000)),
};

/** A critic's prompt is keepundo's, so its moves come from a file. What it was given is noted for the test. */
function criticScript(prompt) {
  const files = readdirSync(".", { recursive: true }).filter((path) => !path.startsWith(".git/"));
  appendFileSync(
    join(process.env.HOME, "critic.log"),
    `${JSON.stringify({ prompt, files, servers, cwd: process.cwd() })}\n`,
  );
  return readFileSync(join(process.env.HOME, "critic.txt"), "utf8");
}

const METHODS = {
  initialize: () => ({ protocolVersion: 1, agentCapabilities: { loadSession: !has("--forgetful") } }),
  "session/new"(params) {
    servers = params.mcpServers;
    if (has("--logged-out")) throw Object.assign(new Error("Authentication required"), { code: -32000 });
    return save([]);
  },
  "session/load": (params) => load(params.sessionId) && {},
  "session/fork": (params) => save(load(params.sessionId).slice(0, Number(params.cursorId))),
  "session/cancel": () => cancel?.("cancelled"),
  async "session/prompt"(params) {
    ({ sessionId } = params);
    const prompts = [...load(sessionId), params.prompt.map(({ text }) => text).join("")];
    save(prompts, sessionId);
    const { text } = params.prompt.at(-1);
    for (const line of (has("--critic") ? criticScript(text) : text).split(/\n| \| /)) {
      const [, move, rest] = /^(\S*) ?(.*)/.exec(line);
      if ((await MOVES[move]?.(rest)) === "cancelled") return { stopReason: "cancelled" };
    }
    const anchor = { type: "agent_message", messageId: "last", position: "after" };
    if (!has("--no-cursors"))
      update("cursor_update", { cursorId: String(prompts.length), anchor, capabilities: { fork: {} } });
    return { stopReason: "end_turn" };
  },
};

async function serve({ id, method, params, result }) {
  if (!method) return answers.get(id)?.(result);
  try {
    const answer = await METHODS[method](params);
    if (id !== undefined) send({ id, result: answer });
  } catch ({ code, message }) {
    send({ id, error: { code: typeof code === "number" ? code : -32603, message } });
  }
}

createInterface({ input: process.stdin })
  .on("line", (line) => void serve(JSON.parse(line)))
  .on("close", () => process.exit(0));
