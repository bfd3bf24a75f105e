import { workspaceRoot } from "../engine/core/locate.ts";
import type { Workspaces } from "../engine/workspaces.ts";
import { assertShortEnough, places } from "../places.ts";
import { callNamed, METHODS, nameOfCall } from "./calls.ts";
import { WholeTurns } from "./whole-turns.ts";
import { type CallOptions, methodsOver, openRoot, type Workspace } from "./workspace.ts";

/**
 * Opens the workspace that holds `folder`. `home` moves keepundo's data and settings, as `KEEPUNDO_HOME` does.
 * Other workspaces in which its turns have parts are opened when a call needs them, and closed with it.
 */
export async function openWorkspace(folder: string, options: { home?: string } = {}): Promise<Workspace> {
  const where = places(options.home);
  assertShortEnough(where);
  const own = await openRoot(where, workspaceRoot(where, folder));
  const others = new Map<string, Promise<Workspace>>();
  const wholeTurns = new WholeTurns(where);
  const unanswered = new Set<Promise<unknown>>();

  const opened = (root: string): Promise<Workspace> => {
    const opening = others.get(root) ?? openRoot(where, root);
    others.set(root, opening);
    // One that could not be opened is tried again by the next call.
    void opening.catch(() => others.delete(root));
    return opening;
  };
  const call = async (method: string, request: unknown, callOptions?: CallOptions): Promise<unknown> => {
    const alone = (async (root, each, body) =>
      (root === own.root ? own : await opened(root)).call(
        nameOfCall(each),
        body,
        callOptions,
      )) as Workspaces["call"];
    const answering = wholeTurns.call(alone, own.root, callNamed(method), request);
    unanswered.add(answering);
    return answering.finally(() => unanswered.delete(answering));
  };
  const close = async (): Promise<void> => {
    await Promise.allSettled(unanswered);
    await Promise.all([own, ...(await Promise.all(others.values()))].map((each) => each.close()));
  };
  return { ...own, ...methodsOver(METHODS, call), call, close };
}
