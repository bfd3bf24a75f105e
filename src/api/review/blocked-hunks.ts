import { diffAsOne } from "../../engine/views/parts.ts";
import type { Block, Conflict, Plan } from "../../library/views.ts";
import type { WorkspaceCall } from "./loaded-diff.ts";
import { PENDING, turnScope, WHOLE_THREAD } from "./scope.ts";

// A blocked plan names its hunks only by id. These find their lines, for the dialog to show.

/** The file's lines in each diff that such an id may come from: what is pending, the whole thread, and the undone turns. */
export function diffsOfBlockedFile(
  call: WorkspaceCall,
  root: string,
  { thread, request }: Plan,
  path: string,
): Promise<Block[][]> {
  const turns = request.verb === "undo" ? [request.turn ?? []].flat() : [];
  // A hunk has its id in the diff of the threads that the undo was aimed at, which may be more than made its edits.
  const aimedAt = (request.verb === "undo" ? request.thread : undefined) ?? thread?.id;
  const scopes = [PENDING, WHOLE_THREAD, ...turns.map((turn) => turnScope(turn))];
  return Promise.all(
    scopes.map(async (scope) => {
      const diff = await call(root, "diff", { thread: aimedAt, ...scope, paths: [path], context: 1 });
      return diffAsOne(diff).files[0]?.blocks ?? [];
    }),
  );
}

/** The lines of the hunk that a conflict blocks, from the first of those diffs that has it. */
export function blockedHunkLines(diffs: Block[][], { hunk }: Conflict): Block[] | undefined {
  return diffs
    .map((blocks) => blocks.filter(({ lines }) => lines.some((line) => hunk && line.hunk === hunk)))
    .find((blocks) => blocks.length > 0);
}
