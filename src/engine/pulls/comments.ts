import type { z } from "zod";
import { Fault, faultData } from "../../fault.ts";
import { ask, askAll, type Listed } from "../../git/github/api.ts";
import { COMMENT, LINE_COMMENT, REVIEW } from "../../git/github/replies.ts";
import { placeOf } from "../branches/repository.ts";
import type { PostedComment, PullComment, PullComments, PullDraft, PullTarget } from "../views.ts";
import { endsOf, fetched, type Found, isCheckedOut } from "./find.ts";
import { type Asker, inHub } from "./hubs.ts";
import type { PullRequests } from "./requests.ts";

const ON_LINES = "/repos/{owner}/{repo}/pulls/{pull_number}/comments";
const ON_WHOLE = "/repos/{owner}/{repo}/issues/{issue_number}/comments";
const REVIEWS = "/repos/{owner}/{repo}/pulls/{pull_number}/reviews";

/** Of each of the three kinds. */
const MAX_COMMENTS = 3000;
/** By how much this machine's clock may be ahead of GitHub's. */
const CLOCK_SLACK = 5 * 60_000;
const VERDICTS: Record<string, string> = { APPROVED: "approved", CHANGES_REQUESTED: "asked for changes" };

export async function comments(
  asker: Asker,
  { pull: name, lines }: PullRequests["comments"],
): Promise<PullComments> {
  const found = await fetched(asker, name);
  const { items, more } = await commentsOn(found);
  const placed = await asker.call("placePullComments", { ...endsOf(found.pull), lines, comments: items });
  return { pull: found.pull, comments: placed, more };
}

export async function comment(asker: Asker, request: PullRequests["comment"]): Promise<PostedComment> {
  const draft = await asker.call("putPullDraft", request);
  try {
    return await post(asker, draft, request.draft !== undefined);
  } catch (error) {
    const { code, message, hint } = faultData(error);
    const kept = `Your comment is kept: \`keepundo pr comment --draft ${draft.id}\` sends it again.`;
    throw new Fault(code, message, `${hint} ${kept}`);
  }
}

async function post(asker: Asker, draft: PullDraft, isRetry: boolean): Promise<PostedComment> {
  await asker.call("aimPullDraft", { draft: draft.id });
  const found = await fetched(asker, draft.pull ?? draft.branch);
  const { pull } = found;
  await asker.call("putPullDraft", { draft: draft.id, pull: pull.name });
  const at = { ...endsOf(pull), name: pull.name, checkedOut: await isCheckedOut(placeOf(asker), pull) };
  const target = await asker.call("aimPullDraft", { draft: draft.id, at });
  // GitHub may have taken an earlier try whose reply was lost.
  const isSame = (each: PullComment): boolean =>
    each.at > draft.at - CLOCK_SLACK &&
    each.text === target.text &&
    each.path === target.path &&
    each.lines?.[1] === target.lines?.[1];
  const earlier = isRetry ? (await commentsOn(found)).items.find(isSame) : undefined;
  const url = earlier?.url ?? (await send(found, target)).html_url;
  await asker.call("dropPullDraft", { draft: draft.id });
  return { ...target, pull, url };
}

function send(
  { hub, pull }: Found,
  { text: body, path, side, lines }: PullTarget,
): Promise<{ html_url: string }> {
  if (path === undefined)
    return ask(hub.login, `POST ${ON_WHOLE}`, inHub(hub, { issue_number: pull.number, body }), COMMENT);
  const [first, last] = lines ?? [];
  const where = side === "old" ? "LEFT" : "RIGHT";
  const place = lines
    ? { side: where, line: last, ...(first !== last && { start_side: where, start_line: first }) }
    : { subject_type: "file" };
  const parameters = { pull_number: pull.number, commit_id: pull.head.commit, path, body, ...place };
  return ask(hub.login, `POST ${ON_LINES}`, inHub(hub, parameters), COMMENT);
}

/** The oldest first, with each reply after the comment that it answers. */
async function commentsOn({ hub, pull: { number } }: Found): Promise<Listed<PullComment>> {
  const [onLines, onWhole, reviews] = await Promise.all([
    askAll(hub.login, `GET ${ON_LINES}`, inHub(hub, { pull_number: number }), LINE_COMMENT, MAX_COMMENTS),
    askAll(hub.login, `GET ${ON_WHOLE}`, inHub(hub, { issue_number: number }), COMMENT, MAX_COMMENTS),
    askAll(hub.login, `GET ${REVIEWS}`, inHub(hub, { pull_number: number }), REVIEW, MAX_COMMENTS),
  ]);
  const all = [
    ...onLines.items.map(lineComment),
    ...onWhole.items.map((each) => commentOf("c", each)),
    ...reviews.items.flatMap(({ submitted_at: at, state, ...rest }) =>
      at && (rest.body || VERDICTS[state])
        ? { ...commentOf("v", { ...rest, created_at: at }), verdict: VERDICTS[state] }
        : [],
    ),
  ];
  const ranks = new Map(all.sort((a, b) => a.at - b.at).map(({ id }, rank) => [id, rank]));
  const rankOf = ({ id, replyTo }: PullComment): number => ranks.get(replyTo ?? id) ?? ranks.get(id) ?? 0;
  return {
    items: all.sort((a, b) => rankOf(a) - rankOf(b)),
    more: onLines.more || onWhole.more || reviews.more,
  };
}

/** Each kind of comment is numbered by itself, so an id begins with a letter for its kind. */
function commentOf(
  kind: string,
  { id, user, body, html_url, created_at }: z.output<typeof COMMENT>,
): PullComment {
  return {
    id: `${kind}${id}`,
    at: created_at,
    author: user,
    url: html_url,
    text: body.replaceAll("\r\n", "\n"),
    quote: [],
  };
}

function lineComment(reply: z.output<typeof LINE_COMMENT>): PullComment {
  const { path, line, in_reply_to_id: parent } = reply;
  const base = { ...commentOf("r", reply), path, replyTo: parent ? `r${parent}` : undefined };
  const last = line ?? reply.original_line;
  if (reply.subject_type === "file" || !last) return base;
  const start = line ? reply.start_line : reply.original_start_line;
  const first = start && (reply.start_side ?? reply.side) === reply.side ? start : last;
  const [side, sign] = reply.side === "LEFT" ? (["old", "-"] as const) : (["new", "+"] as const);
  // The hunk that comes with a comment ends at its last line.
  const rows = reply.diff_hunk.split(/\r?\n/).filter((row) => row.startsWith(sign) || row.startsWith(" "));
  const quote = rows
    .slice(first - last - 1)
    .map((row) => ({ sign: row.startsWith(sign) ? sign : (" " as const), text: row.slice(1) }));
  return { ...base, side, lines: [first, last], outdated: !line, quote };
}
