import type { Plan } from "../views/actions.ts";

/** What decides whether a plan may be carried out. */
export interface RefusalFacts {
  blocked: { conflicts: unknown[] }[];
  /** Any file or folder is written or marked. */
  hasFiles: boolean;
  /** Any file's content is written. */
  hasClearFiles: boolean;
  hasCloseCall: boolean;
  /** The conversation goes on in a fork. */
  forks: boolean;
}

export function refusalOf(
  { blocked, hasFiles, hasClearFiles, hasCloseCall, forks }: RefusalFacts,
  options: { partial?: boolean; closeCalls?: boolean },
): Plan["refusal"] {
  if (blocked.length > 0 && !(options.partial && hasFiles)) {
    const choices = [
      ...(hasClearFiles ? ["--partial to go ahead with the clear files"] : []),
      ...(blocked.some(({ conflicts }) => conflicts.length > 0)
        ? ["--cascade to take back the later edits too"]
        : []),
      ...(forks ? ["--conversation to leave the files as they are"] : []),
    ];
    return { why: "blocked", hint: choices.length > 0 ? `Pass ${choices.join(", or ")}.` : "" };
  }
  if (options.closeCalls || !hasCloseCall) return undefined;
  return { why: "close-call", hint: "If the result shown is right, pass --close-calls." };
}
