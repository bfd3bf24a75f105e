import { useState } from "preact/hooks";
import type { Requests } from "../../engine/requests.ts";
import { Fault } from "../../fault.ts";
import { call } from "../link/client.ts";
import { tell } from "../shell/toast.tsx";
import { askAgain, github, noted } from "./link.ts";
import type { Pulls } from "./use-pulls.ts";

/** What a comment needs to go to GitHub. */
export interface Posting {
  pulls: Pick<Pulls, "names" | "branch">;
  /** Its lines, or the draft that has them. */
  place: Requests["putPullDraft"];
  onPosted?: () => void;
}

interface Poster {
  targets: string[];
  /** Among several, there is none until the user has picked one. */
  target: string | undefined;
  setTarget: (name: string) => void;
  post: (text: string) => Promise<void>;
}

/** The last draft that failed. Its text, written again on other lines, is the same draft. */
let failed: { root: string; draft: number; text: string } | undefined;

export function usePoster(root: string, posting: Posting | undefined): Poster {
  const [targets, setTargets] = useState(posting?.pulls.names ?? []);
  const [picked, setTarget] = useState(posting?.place.pull);
  const [own] = useState({ draft: posting?.place.draft });
  const target = picked ?? (targets.length === 1 ? targets[0] : undefined);

  const lookUp = async (): Promise<string> => {
    const names = (await github(root, "find", { branch: posting?.pulls.branch })).map(({ name }) => name);
    setTargets(names);
    const [only, ...others] = names;
    if (only && others.length === 0) return only;
    throw new Fault(
      "unknown-pull",
      only ? "This branch has several pull requests." : "This branch has no open pull request.",
      only ? "Pick one." : "Create one first.",
    );
  };
  const post = async (text: string): Promise<void> => {
    own.draft ??= failed?.root === root && failed.text === text ? failed.draft : undefined;
    const isKept =
      own.draft !== undefined && (await call(root, "pullDrafts", {})).some(({ id }) => id === own.draft);
    const { id: draft } = await call(root, "putPullDraft", {
      ...posting?.place,
      draft: isKept ? own.draft : undefined,
      pull: target,
      text,
    });
    [own.draft, failed] = [draft, { root, draft, text }];
    noted();
    const { pull } = await github(root, "comment", { draft, pull: target ?? (await lookUp()) });
    failed = undefined;
    tell({ text: `Commented on ${pull.name}.` });
    posting?.onPosted?.();
    askAgain();
  };
  return { targets, target, setTarget, post };
}
