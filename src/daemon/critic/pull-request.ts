import type { Asker } from "../../agents/fork.ts";
import { findingLines, SEVERITY_WORDS } from "../../api/critic-words.ts";
import type { PullAnswers, PullCall, PullRequests } from "../../api/pulls.ts";
import type { Material } from "../../engine/critique/material.ts";
import type { Target } from "../../engine/critique/requests.ts";
import type { CritiqueView, FindingView } from "../../engine/views.ts";
import { Fault, faultData } from "../../fault.ts";
import { pullsCall } from "../pulls.ts";
import type { Workspaces } from "../workspaces.ts";

/** GitHub limits how fast comments are made. The rest go into the summary. */
const MAX_ON_LINES = 30;
/** Under GitHub's limit for one comment. */
const ROOM = 50_000;

/** The pull request's commits are fetched, and nothing of it is checked out. */
export async function pullMaterial(
  workspaces: Workspaces,
  asker: Asker,
  name: string,
  changes: Target,
): Promise<Material> {
  const pull = await onGitHub(workspaces, asker, "view", { pull: name || undefined });
  const branch = { head: pull.head.commit, base: pull.base.commit };
  const material = await workspaces.call(asker.root, "material", { ...changes, branch }, { env: asker.env });
  return {
    ...material,
    subject: material.subject.replace(`${branch.head} against ${branch.base}`, () => pull.name),
    branch: { ...branch, pull: pull.name },
    background: [...material.background, `The pull request says: ${pull.title}\n${pull.body}`],
  };
}

/** Each finding goes on its lines or, if the pull request does not have those, into one comment with the summary. */
export async function toPullRequest(
  workspaces: Workspaces,
  asker: Asker,
  critique: CritiqueView,
  findings: FindingView[],
): Promise<string> {
  const { kind, branch, critic, summary, problems } = critique;
  const pull = await onGitHub(workspaces, asker, "view", { pull: branch?.pull ?? branch?.head });
  const lines = branch && { head: branch.head, base: branch.base };
  const signed = (text: string): string =>
    `${inert(text)}\n\n_A model's review: ${inert(critic)}, through keepundo._`;
  const rest: FindingView[] = [];
  let posted = 0;
  for (const finding of findings) {
    if (finding.state !== "current" || posted === MAX_ON_LINES) {
      rest.push(finding);
      continue;
    }
    const text = signed(`**${SEVERITY_WORDS[kind][finding.severity]}**: ${finding.text}`);
    const comment = { pull: pull.name, text, path: finding.path, new: finding.lines, lines };
    const { id: draft } = await workspaces.call(asker.root, "putPullDraft", comment);
    try {
      await onGitHub(workspaces, asker, "comment", { draft });
      posted++;
    } catch (error) {
      const { code, message, hint } = faultData(error);
      if (code !== "outside-diff")
        throw new Fault(code, `${posted} of ${findings.length} findings were posted. ${message}`, hint);
      await workspaces.call(asker.root, "dropPullDraft", { draft });
      rest.push(finding);
    }
  }
  const whole = [
    summary.slice(0, ROOM / 5),
    ...problems.slice(0, 10).map(({ message }) => message),
    ...findingLines(critique, rest, ROOM * 0.7),
  ].filter(Boolean);
  if (whole.length > 0)
    await onGitHub(workspaces, asker, "comment", { pull: pull.name, text: signed(whole.join("\n\n")) });
  return `Posted on ${pull.name}: ${posted} on their lines, ${rest.length} in the summary.`;
}

/** A model's words mention nobody, load no picture and hide nothing in HTML. */
function inert(text: string): string {
  return text.replace(/@(?=\w)|!(?=\[)|<(?=[a-z!/])/gi, "$&\u200b");
}

function onGitHub<C extends PullCall>(
  workspaces: Workspaces,
  asker: Asker,
  call: C,
  request: PullRequests[C],
): Promise<PullAnswers[C]> {
  return pullsCall(workspaces, asker, call, request) as Promise<PullAnswers[C]>;
}
