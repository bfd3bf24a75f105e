import { Session } from "node:inspector";
import { inspect } from "node:util";
import { parentPort } from "node:worker_threads";
import type { Envelope, Message } from "../api/protocol.ts";
import { faultData } from "../fault.ts";
import { openRoot, type Workspace } from "../library/workspace.ts";
import type { Places } from "../places.ts";
import { identityAt, storeFolder, storeIdentity } from "../store/registry.ts";
import { storedSecrets } from "../store/stored-secrets.ts";
import { SEALED } from "../text.ts";

// One thread for each workspace, so that a long job in one never delays another.

/** The first message that the thread gets. */
export interface WorkerData {
  places: Places;
  root: string;
  /** Shared with the daemon's own thread: how many calls that an agent may wait for have been sent, and have not arrived. */
  hooks: Int32Array;
}

export type ToWorker = ({ id: number; method: string; isHook: boolean } & Omit<Envelope, "folder">) | "close";

/** An event answers no call, and has the id 0. */
export type FromWorker = { id: number; message: Message };

const { places, root, hooks }: WorkerData = await new Promise((resolve) =>
  parentPort?.once("message", resolve),
);
const identity = (): string => `${storeIdentity(storeFolder(places.data, root))} ${identityAt(root)}`;
const send = (id: number, message: Message): void =>
  parentPort?.postMessage({ id, message } satisfies FromWorker);

let open: { workspace: Workspace; identity: string } | undefined;
let queue = Promise.resolve();
const answering = new Set<Promise<void>>();
/** V8 collects only when it needs room, so an idle daemon would sit on the garbage of its last job. */
const collecting = setTimeout(collect, 3000).unref();

/** A store or a folder that has been moved away or replaced is opened anew. */
async function current(): Promise<Workspace> {
  if (open && open.identity === identity()) return open.workspace;
  await close();
  const workspace = await openRoot(places, root, () => Atomics.load(hooks, 0) > 0);
  workspace.subscribe((event) => send(0, { event }));
  open = { workspace, identity: identity() };
  return workspace;
}

/** Unlike `gc()`, the inspector's collection also compacts the heap and gives its pages back. It opens no port. */
function collect(): void {
  const inspector = new Session();
  inspector.connect();
  inspector.post("HeapProfiler.collectGarbage", () => setImmediate(() => inspector.disconnect()));
}

/** A failure may quote a file or a program's output. */
function log(error: unknown): void {
  const text = inspect(error);
  console.error(storedSecrets(places, root)?.inTexts.replaceIn(text, SEALED) ?? text);
}

async function close(): Promise<void> {
  const closing = open;
  open = undefined;
  await closing?.workspace.close().catch((error: unknown) => log(error));
}

/** Calls begin in order, but the next need not wait for one that has let go of the lock. */
async function handle(order: ToWorker): Promise<void> {
  if (order === "close") {
    await Promise.all(answering);
    return close().then(() => parentPort?.close());
  }
  const { id, method, request, env } = order;
  const opening = current();
  const answered: Promise<void> = opening
    .then((workspace) =>
      workspace.call(method, request, { clientEnv: env, onProgress: (progress) => send(id, { progress }) }),
    )
    .then((answer) => send(id, { answer, done: true }))
    .catch((error: unknown) => {
      const fault = faultData(error);
      if (fault.code === "failed") log(error);
      // What is in memory may have been read from the damage, or may outlive its repair.
      if (fault.code === "damaged-store") queue = queue.then(close);
      send(id, { error: fault });
    })
    .finally(() => {
      answering.delete(answered);
      collecting.refresh();
    });
  answering.add(answered);
  await Promise.allSettled([opening]);
}

parentPort?.on("message", (order: ToWorker) => {
  if (order !== "close" && order.isHook) Atomics.sub(hooks, 0, 1);
  queue = queue.then(() => handle(order));
});
