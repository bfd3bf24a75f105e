import type { RequestOf } from "../../engine/core/call.ts";
import { Fault } from "../../fault.ts";
import { shellWord } from "../../shell-word.ts";
import { ownerAmong } from "../parts/reviewing/shares.ts";
import { type Reach, spansOf } from "../parts/span.ts";
import { comment } from "./comments.ts";
import type { CommentView } from "./views.ts";

/** A comment is tied to lines, and only a file's own workspace has those. */
export async function commentIfOwn(reach: Reach, request: RequestOf<typeof comment>): Promise<CommentView> {
  const owner = ownerAmong(reach.root, await spansOf(reach, request.thread))(request.path);
  if (owner === reach.root) return reach.call(owner, comment, request);
  throw new Fault(
    "usage",
    `${request.path} is in another workspace.`,
    `Comment on it there, in \`keepundo -C ${shellWord(owner)}\`. The agent hears of it all the same.`,
  );
}
