// What a workspace answers. All of it is plain JSON, the same from the library, the daemon and `--json`.

export type { Blocked, Conflict, Left } from "../history/draft.ts";
export type { Certainty } from "../history/author.ts";
export type { CloseCall } from "../ledger/resolve.ts";
export type { Shelf, Verb } from "../history/entry.ts";
export type { Standing } from "../history/standing.ts";
export type * from "./views/actions.ts";
export type * from "./views/branches.ts";
export type * from "./views/changes.ts";
export type * from "./views/commits.ts";
export type * from "./views/conversation.ts";
export type * from "./views/critiques.ts";
export type * from "./views/pulls.ts";
export type * from "./views/threads.ts";
export type * from "./views/worktrees.ts";
export type * from "./views/store.ts";
