import { judgeFor } from "../agents/judge.ts";
import { installationFile } from "../agents/setup/installation.ts";
import type { Judge } from "../engine/approvals/judge.ts";
import { Proposals } from "../engine/approvals/proposals.ts";
import { listing, response } from "../engine/approvals/views.ts";
import { Fault } from "../fault.ts";
import { stampOf } from "../git/traces.ts";
import { parsed } from "./http.ts";
import { notifyDesktop } from "./notify.ts";
import type { Workspaces } from "./workspaces.ts";

/** The daemon's one list of proposals. It lives on the main thread, so no decision waits for a busy workspace. */
export function proposalsOver(workspaces: Workspaces): Proposals {
  const { places } = workspaces;
  let known: { stamp: string; judge: Judge } | undefined;
  const proposals = new Proposals({
    places,
    call: (root, method, request) => workspaces.call(root, method, request),
    rule(question) {
      const stamp = stampOf([installationFile(places)]);
      if (known?.stamp !== stamp) known = { stamp, judge: judgeFor(places) };
      return known.judge.rule(question);
    },
  });
  // A hosted thread is watched where it was started, and has no time to run out of.
  proposals.subscribe((arrived) => arrived?.until && notifyDesktop(arrived));
  return proposals;
}

/** `POST /approvals/list` and `/approvals/answer`, on the socket and from the page alike. */
export function approvalsCall(proposals: Proposals, name: string, body: string): unknown {
  if (name === "list") return proposals.list(parsed(listing, body));
  if (name === "answer") return proposals.answer(parsed(response, body));
  throw new Fault("usage", `There is no call /approvals/${name}.`, "docs/approvals.md lists them.");
}
