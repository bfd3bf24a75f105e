import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import { z } from "zod";
import type { Opened } from "../../api/page.ts";
import { confined, hasProof } from "../../api/proof.ts";
import { ENGINE_CALLS } from "../../engine/calls.ts";
import { workspaceRoot } from "../../engine/core/locate.ts";
import { ALL_THREADS } from "../../history/ids.ts";
import { parsed, readBody, reply } from "../http.ts";
import type { RunningServices } from "../services.ts";
import type { Workers } from "../workers.ts";
import { hasAddress, listen, listenOn, LOOPBACK } from "./address.ts";
import { serveAsset } from "./assets.ts";
import { serveCall } from "./calls.ts";
import { Directory } from "./directory.ts";
import { Gate, SAFETY_HEADERS } from "./gate.ts";

const opening = z.object({
  folder: z.string(),
  thread: z.string().optional(),
  /** A branch or a pull request to open in place of a thread. */
  branch: z.partialRecord(z.enum(["head", "base", "pull"]), z.string()).optional(),
  port: z.int().min(1024).max(65_535).optional(),
  env: z.record(z.string(), z.string()).optional(),
});

/** The review page's server. No port is open until the user has first asked for the page. */
export class Page {
  readonly #workspaces: Workers;
  readonly #services: RunningServices;
  readonly #directory: Directory;
  readonly #catchUp: () => Promise<unknown>;
  #server: Server = this.#newServer();
  #gate: Promise<Gate> | undefined;
  #answering = 0;

  /** `catchUp` records whatever agents have done that has not been heard of yet. */
  constructor(services: RunningServices, catchUp: () => Promise<unknown>) {
    const { workspaces } = services;
    this.#workspaces = workspaces;
    this.#services = services;
    this.#directory = new Directory(workspaces);
    this.#catchUp = catchUp;
  }

  /** A browser is listening for events. */
  get isOpen(): boolean {
    return this.#answering > 0;
  }

  /** Serves the pages that an earlier daemon left open. */
  resume(): void {
    if (hasAddress(this.#workspaces.places.data)) this.#listening().catch(console.error);
  }

  /** `POST /daemon/open` on the socket: the address of what most needs a look in a folder's workspace. */
  open(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const mayBeConfined = !hasProof(this.#workspaces.places, request);
    return reply(response, async (): Promise<Opened> => {
      const { folder, thread, branch, port, env } = parsed(opening, await readBody(request));
      if (mayBeConfined) throw confined("open the page", this.#workspaces.places);
      const root = workspaceRoot(this.#workspaces.places, folder);
      if (env) this.#workspaces.borrowEnv(root, env, "agents");
      const screen = branch
        ? `/branch?${new URLSearchParams({ workspace: root, ...branch }).toString()}`
        : await this.#screenFor(root, thread);
      const gate = await (port === undefined ? this.#listening() : this.#listeningOn(port));
      const base = `http://${LOOPBACK}:${gate.address.port}${screen}#token=`;
      return { url: base + gate.address.giveToken(), onceUrl: base + gate.issueTicket() };
    });
  }

  /** Frees the port for the next daemon. Calls that have been made are still answered. */
  close(): void {
    this.#server.close();
  }

  async #screenFor(root: string, name: string | undefined): Promise<string> {
    await this.#catchUp();
    if (name === undefined && !this.#directory.has(root)) return "/";
    const threads = (await this.#directory.threadsIn(root)).filter(({ shelf }) => !shelf);
    const isAll = name === undefined || name === ALL_THREADS;
    if (isAll && threads.some(({ pending }) => pending.files > 0))
      return `/diff?${new URLSearchParams({ workspace: root }).toString()}`;
    const thread = isAll
      ? threads[0]
      : await this.#workspaces.call(root, ENGINE_CALLS.overview, { thread: name });
    if (!thread) return "/";
    return `/thread/${thread.id}${thread.pending.files > 0 ? "/diff" : ""}`;
  }

  #listening(): Promise<Gate> {
    return (this.#gate ??= listen(this.#server, this.#workspaces.places.data).then(
      (address) => new Gate(address),
      (error: unknown) => {
        this.#gate = undefined;
        throw error;
      },
    ));
  }

  /** The page stays where it is if the port cannot be had. */
  async #listeningOn(port: number): Promise<Gate> {
    const gate = await this.#gate;
    if (gate?.address.port === port) return gate;
    const server = this.#newServer();
    const moved = new Gate(await listenOn(server, this.#workspaces.places.data, port));
    this.#server.close().closeAllConnections();
    [this.#server, this.#gate] = [server, Promise.resolve(moved)];
    return moved;
  }

  #newServer(): Server {
    return createServer((request, response) => this.#accept(request, response));
  }

  #accept(request: IncomingMessage, response: ServerResponse): void {
    this.#answering++;
    response.on("close", () => this.#answering--).setHeaders(SAFETY_HEADERS);
    this.#route(request, response).catch((error: unknown) => {
      console.error(error);
      response.destroy();
    });
  }

  async #route(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const gate = await this.#listening();
    const [path = ""] = (request.url ?? "").split("?");
    if (!this.#server.listening) return void response.destroy();
    if (!gate.isOwnOrigin(request)) return void response.writeHead(403).end();
    if (request.method === "GET") return serveAsset(path, response);
    if (request.method !== "POST") return void response.writeHead(405).end();

    const entering = path === "/page/enter";
    if (!gate.hasToken(request) && !(entering && gate.takeTicket(request)))
      return void response.writeHead(401).end();
    if (entering) return reply(response, () => gate.address.giveToken());
    await this.#catchUp();
    return serveCall(this.#services, this.#directory, path, request, response);
  }
}
