import { Disposable, EventEmitter, window } from "vscode";
import { turnAsOne } from "../../../src/engine/views/parts.ts";
import { plural } from "../../../src/text.ts";
import { faultWords, type DaemonLink } from "../link.ts";
import type { WorkspaceReview, Reviews, ThreadReview } from "../reviews.ts";
import { brief, setContext } from "../words.ts";
import { itemOf, type SideRow, turnWarnings } from "./rows.ts";

/** The side view: threads, their pending files, and their turns. */
export function showThreads(link: DaemonLink, reviews: Reviews): Disposable {
  const changed = new EventEmitter<void>();
  const view = window.createTreeView<SideRow>("keepundo.threads", {
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getTreeItem: itemOf,
      getChildren: (row) => (row ? rowsUnder(link, row) : topRows(reviews)),
    },
  });
  setContext("link", link.state.kind);
  return Disposable.from(
    view,
    // An empty view says that no agent has worked here, which is only known after a look.
    link.onDidChange(({ kind }) => setContext("link", kind === "open" ? "looking" : kind)),
    reviews.onDidChange(() => {
      const { length } = reviews.uris;
      view.badge = length > 0 ? { value: length, tooltip: `${plural(length, "file")} pending` } : undefined;
      view.description = reviews.only && `only ${brief(reviews.only.name, 40)}`;
      setContext("filtered", reviews.only !== undefined);
      setContext("several", reviews.threads.length > 1);
      setContext("link", link.state.kind);
      changed.fire();
    }),
  );
}

export async function turnRows(
  link: DaemonLink,
  thread: ThreadReview,
): Promise<Extract<SideRow, { kind: "turn" }>[]> {
  const turns = await link.client.call({ root: thread.root }, "timeline", { thread: thread.id });
  return turns.toReversed().map((turn) => ({ kind: "turn", thread, turn: turnAsOne(turn) }));
}

function topRows({ all, only, trouble }: Reviews): SideRow[] {
  if (trouble) return warnings([trouble]);
  if (only) return [...warnings(all.flatMap(({ troubles }) => troubles)), { kind: "thread", thread: only }];
  const lively = all.filter(({ threads, troubles }) => threads.length + troubles.length > 0);
  return lively.length > 1 ? lively.map((review) => ({ kind: "workspace", review })) : lively.flatMap(rowsOf);
}

function rowsOf({ troubles, threads }: WorkspaceReview): SideRow[] {
  return [...warnings(troubles), ...threads.map((thread): SideRow => ({ kind: "thread", thread }))];
}

async function rowsUnder(link: DaemonLink, row: SideRow): Promise<SideRow[]> {
  switch (row.kind) {
    case "workspace":
      return rowsOf(row.review);
    case "thread": {
      const { thread } = row;
      return [
        ...warnings(thread.gaps.map((gap) => `Turn ${thread.turns} is not protected. ${gap}`)),
        ...warnings(thread.damaged.map(({ path, reason }) => `${path}: ${reason}`)),
        ...thread.waiting.map((pending): SideRow => ({ kind: "pending", pending })),
        { kind: "turns", thread },
      ];
    }
    case "turns":
      return turnRows(link, row.thread).catch((error: unknown) => warnings([faultWords(error)]));
    case "turn":
      return [
        ...warnings(turnWarnings(row.turn)),
        ...row.turn.files.map((file): SideRow => ({ ...row, kind: "turn-file", file })),
      ];
    default:
      return [];
  }
}

function warnings(texts: string[]): SideRow[] {
  return texts.map((text) => ({ kind: "warning", text }));
}
