import { once } from "node:events";
import type { IncomingMessage, ServerResponse } from "node:http";
import { z } from "zod";
import { PROPOSALS } from "../../api/approvals.ts";
import { type News, PAGE_METHODS } from "../../api/page.ts";
import type { Proposals } from "../../engine/approvals/proposals.ts";
import { Fault } from "../../fault.ts";
import { parsed } from "../api.ts";
import { approvalsCall } from "../approvals.ts";
import type { Forks } from "../forks.ts";
import { readBody, reply } from "../http.ts";
import { relay } from "../relay.ts";
import type { Workspaces } from "../workspaces.ts";
import type { Directory } from "./directory.ts";

/** Unlike the socket's envelope it has no `env`: a page never chooses how programs run. */
const envelope = z.object({ root: z.string(), request: z.unknown().optional() });
const threadId = z.object({ thread: z.string() });

/** Answers a call that has passed the gate. */
export function serveCall(
  {
    workspaces,
    forks,
    directory,
    proposals,
  }: { proposals: Proposals; workspaces: Workspaces; forks: Forks; directory: Directory },
  path: string,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  if (path === "/page/events") return stream(workspaces, proposals, response);
  return reply(response, async () => {
    const body = await readBody(request);
    if (path === "/page/workspaces") return directory.roots();
    if (path === "/page/locate") return directory.locate(parsed(threadId, body).thread);
    if (path.startsWith("/approvals/"))
      return approvalsCall(proposals, path.slice("/approvals/".length), body);
    const method = PAGE_METHODS.find((each) => path === `/api/${each}`);
    if (!method) throw new Fault("usage", `The page has no call ${path}.`, "Reload the page.");
    const { root, request: input } = parsed(envelope, body);
    if (!directory.has(root))
      throw new Fault("unknown-path", `${root} is not a workspace.`, "Record a turn in it first.");
    return relay({ workspaces, forks }, root, method, input);
  });
}

async function stream(workspaces: Workspaces, proposals: Proposals, response: ServerResponse): Promise<void> {
  response.writeHead(200, { "content-type": "application/x-ndjson" }).flushHeaders();
  const tell = (news: News): void => void response.write(`${JSON.stringify(news)}\n`);
  const stops = [
    workspaces.subscribe((root, event) => tell({ root, event })),
    proposals.subscribe(() => tell({ root: PROPOSALS })),
  ];
  // One may have come between the page's first look and now.
  if (!proposals.isEmpty) tell({ root: PROPOSALS });
  await once(response, "close").finally(() => stops.forEach((stop) => stop()));
}
