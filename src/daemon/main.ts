import { existsSync, mkdirSync, watch } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { version } from "../../package.json" with { type: "json" };
import { assertPrivateSocket, currentBuild } from "../api/launch.ts";
import { type About, BUILD_HEADER, OTHER_BUILD } from "../api/protocol.ts";
import { ageOut } from "../engine/upkeep/stores.ts";
import { IDLE_AFTER } from "../engine/workspaces.ts";
import { proposalsOver } from "../features/approvals/service.ts";
import { Forks } from "../features/conversations/agent-forks.ts";
import { HookReceiver } from "../features/conversations/attached/hooks.ts";
import { Hosts } from "../features/conversations/hosted/hosts.ts";
import { Diagnoser } from "../features/diagnostics/running/diagnoser.ts";
import { Advisor } from "../features/model-review/running/advisor.ts";
import { Critics } from "../features/model-review/running/critics.ts";
import { Searcher } from "../features/tryouts/searching/searcher.ts";
import { EXTENSIONS } from "../library/extensions.ts";
import { places } from "../places.ts";
import { platform } from "../platform/index.ts";
import { Lock } from "../store/lock.ts";
import { AutoKeeper } from "./auto-keeper.ts";
import { isArea } from "./dispatch.ts";
import { readBody, reply } from "./http.ts";
import { keepCredentialsOutOfLog } from "./log.ts";
import { serveNews, serveWorkspaces } from "./news.ts";
import { Page } from "./page/page.ts";
import type { RunningServices } from "./services.ts";
import { serveSocketCall } from "./socket-calls.ts";
import { Workers } from "./workers.ts";

/** Long enough for a daemon that is leaving to let go. */
const HANDOVER = 2000;
/** An agent may ask its user between the hook of an MCP call and the call itself. */
const HEARD_WITHIN = 3600_000;
const AGE_OUT_AFTER = 60_000;

const where = places();
const about: About = { pid: process.pid, build: currentBuild(), version };
const workspaces = new Workers(where);
const proposals = proposalsOver(workspaces);
const diagnoser = new Diagnoser(workspaces);
const hooks = new HookReceiver(workspaces, proposals, diagnoser);
const keeper = new AutoKeeper(workspaces);
const hosts = new Hosts(workspaces, proposals, diagnoser);
const forks = new Forks(workspaces, hosts);
const critics = new Critics(workspaces);
const searcher = new Searcher();
const services: RunningServices = { workspaces, forks, proposals, diagnoser, hosts, critics, searcher };
const page = new Page(services, () => hooks.catchUp());
const answering = new Set<ServerResponse>();
const server = createServer(
  { keepAliveTimeout: 0, requestTimeout: 0, connectionsCheckingInterval: IDLE_AFTER },
  (request, response) => {
    answering.add(response);
    response.on("close", () => answering.delete(response) && idle.refresh());
    route(request, response).catch((error: unknown) => {
      console.error(error);
      response.destroy();
    });
  },
);
const idle = setTimeout(
  () =>
    answering.size > 0 ||
    page.isOpen ||
    hooks.hasLivingAgent ||
    hosts.isBusy ||
    critics.isBusy ||
    searcher.isBusy ||
    !proposals.isEmpty
      ? idle.refresh()
      : void leave(),
  IDLE_AFTER,
);

async function route(request: IncomingMessage, response: ServerResponse): Promise<void> {
  const [, area = "", name = "", hook = ""] = (request.url ?? "").split(/[/?]/);
  const build = request.headers[BUILD_HEADER];
  const isOtherBuild = build !== undefined && build !== about.build;
  // An answer closes the connection, and would break it for a client that has yet to send the body.
  if (isOtherBuild || (area === "daemon" && ["stop", "about", "heard"].includes(name)))
    await readBody(request);
  if (area === "daemon" && name === "stop") return leave(() => reply(response, () => about));
  if (isOtherBuild) return void response.writeHead(OTHER_BUILD).end();
  if (area === "api" || area === "chat") await hooks.catchUp();
  if (area === "daemon" && name === "about") await reply(response, () => about);
  else if (area === "hook") await hooks.serve(name, hook, readBody(request), request, response);
  else if (area === "daemon" && name === "open") await page.open(request, response);
  else if (area === "daemon" && name === "news") await serveNews(services, response);
  else if (area === "daemon" && name === "workspaces") await serveWorkspaces(workspaces, request, response);
  else if (area === "daemon" && name === "heard")
    await reply(response, () => hooks.rootsHeard(hook, HEARD_WITHIN));
  else if (isArea(area)) await serveSocketCall(services, area, name, request, response);
  else response.writeHead(404).end();
  // Hooks name no build. After an upgrade, the next of them starts the new daemon.
  if (currentBuild() !== about.build) await leave();
}

/** Takes no more calls, lets those that were made finish, and exits. */
async function leave(farewell?: () => Promise<void>): Promise<void> {
  // A search makes calls of its own. With nobody to take them, it would start the next daemon.
  await searcher.close();
  platform.socket.close(server);
  const hosted = Promise.all([hosts.close(), critics.close()]);
  proposals.close();
  page.close();
  keeper.close();
  await diagnoser.close();
  await hosted;
  await workspaces.close();
  await farewell?.();
  setTimeout(() => process.exit(0), 10);
}

/** The lock, not the socket file, says whether a daemon runs: the system frees it when one dies. */
async function start(): Promise<void> {
  mkdirSync(where.data, { recursive: true, mode: 0o700 });
  const lock = new Lock(join(where.data, "daemon.lock"));
  // A daemon that holds the lock and has no socket is starting or leaving.
  for (const deadline = performance.now() + HANDOVER; !lock.tryAcquire(); await sleep(10)) {
    if (existsSync(where.socket) || performance.now() > deadline) process.exit(0);
  }
  process.on("exit", () => lock.close());
  mkdirSync(dirname(where.socket), { recursive: true, mode: 0o700 });
  assertPrivateSocket(where);
  platform.socket.listen(server, where.socket);
  try {
    // With its folder gone, nobody could ever reach this daemon to stop it.
    watch(dirname(where.socket), () => server.listening && !existsSync(where.socket) && void leave());
  } catch (error) {
    console.error(error);
  }
}

// The log may lie on a full disk.
process.stderr.on("error", () => {});
keepCredentialsOutOfLog();
for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, () => void leave());
await start();
keeper.resume();
critics.sweep();
const aging = setTimeout(() => {
  ageOut(where, EXTENSIONS).catch(console.error);
  aging.refresh();
}, AGE_OUT_AFTER).unref();
new Advisor({ workspaces, hosts, hooks, critics }).start();
page.resume();
