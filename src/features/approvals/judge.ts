import { dirname } from "node:path";
import { type Intent, pathsIn, type Question } from "../../agents/intent.ts";
import { editsInPatch } from "../../agents/patch-format.ts";
import { contextOf } from "../../engine/core/policy-context.ts";
import { configFiles } from "../../engine/settings/config.ts";
import { faultData, ifReadable } from "../../fault.ts";
import { stampOf } from "../../git/traces.ts";
import type { Places } from "../../places.ts";
import {
  type Classification,
  classify,
  type Context,
  decideCommand,
  decideOther,
  decideRead,
  decideSearch,
  decideWrite,
  type Decision,
  inOne,
  type Policy,
} from "../../policy/index.ts";
import { grantsOf } from "./grants.ts";
import { loadRules, type ApprovalRules } from "./rules.ts";

/** What the policy says to one question. */
export interface Ruling extends Decision {
  /** For a command. */
  line?: Classification;
  /** It asks, and the agent's own prompt will not do. */
  holds: boolean;
  holdSeconds: number;
  holdUnattended: boolean;
  isSecret: (path: string) => boolean;
}

const GRAVEST_FIRST: Decision["answer"][] = ["deny", "ask", "none", "allow"];

/** No mode or grant lets it through, since it may be a call that they would not. */
const UNREADABLE: Decision = {
  answer: "ask",
  cause: "over-limit",
  reason: "keepundo cannot read this call, so it cannot tell what it does.",
};

/** Applies the policy to the real disk and settings. It needs no store, so it works wherever capture does not. */
export class Judge {
  readonly #places: Places;
  readonly #hookFiles: string[];
  readonly #known = new Map<string, { stamp: string | undefined; rules: ApprovalRules; context: Context }>();

  /** `hookFiles` are the agents' files that hold our hooks. */
  constructor(places: Places, hookFiles: string[]) {
    this.#places = places;
    this.#hookFiles = hookFiles;
  }

  /** Never throws: what cannot be judged asks. */
  rule(question: Question): Ruling {
    const { root, cwd, intent, hosted, prompts } = question;
    const { rules, context } = this.#load(root);
    const { user, project, problem } = rules;
    let decision: Decision & Pick<Ruling, "line">;
    try {
      const grants = grantsOf(this.#places, question);
      decision = decide(
        intent,
        { ...context, cwd },
        { user, project, grants, thread: hosted ? "hosted" : "attached" },
      );
    } catch (error) {
      decision = {
        answer: "ask",
        cause: "over-limit",
        reason: `It could not be judged: ${faultData(error).message}`,
      };
    }
    // The modes are about commands, so only run-everything takes away an attached agent's own prompts for edits.
    const isPlainEdit =
      intent.kind === "write" && decision.cause === "mode" && user.mode !== "run-everything";
    if (decision.answer === "allow" && !hosted && (problem || isPlainEdit)) decision.answer = "none";
    if (problem && decision.answer === "ask") decision.reason += ` Your settings cannot be read: ${problem}`;
    const isStaged =
      intent.kind === "write" && (user.requireEditApproval || project.requireEditApproval === true);
    return {
      ...decision,
      holds: decision.answer === "ask" && (isStaged || !prompts?.()),
      holdSeconds: Math.min(user.holdSeconds, question.patienceSeconds ?? Infinity),
      holdUnattended: user.holdUnattended,
      isSecret: (path) => context.isSecret(path),
    };
  }

  #load(root: string): { rules: ApprovalRules; context: Context } {
    const places = this.#places;
    const stamp = ifReadable(() => stampOf(Object.values(configFiles(places, root))));
    const known = this.#known.get(root);
    if (stamp && known?.stamp === stamp) return known;
    const rules = loadRules(places, root);
    const context = contextOf(root, rules.secrets, [places.data, dirname(places.config), ...this.#hookFiles]);
    this.#known.set(root, { stamp, rules, context });
    return { rules, context };
  }
}

function decide(intent: Intent, context: Context, policy: Policy): Decision & Pick<Ruling, "line"> {
  const onWrites = (paths: string[]): Decision[] => paths.map((path) => decideWrite(path, context, policy));
  switch (intent.kind) {
    case "read": {
      const { paths, globs = [] } = intent;
      const reads = paths.map((path) => decideRead(path, context, policy));
      const searches = globs.map((glob) => decideSearch(glob, context, policy));
      return together([...reads, ...searches]) ?? decideRead(".", context, policy);
    }
    case "other":
      return intent.unreadable ? { ...UNREADABLE } : decideOther(intent.title, policy);
    case "write":
      return together(onWrites(pathsIn(intent.edits))) ?? decideOther("an edit that names no file", policy);
    case "command": {
      const line = classify(intent.command, context, intent.shell);
      // Codex applies a patch that its shell tool is given, too.
      const patches = line.mayWrite && !line.overLimit && /\bapply_?patch\b/.test(intent.command);
      const own = decideCommand(line, context, policy);
      const ofPatch = onWrites(patches ? pathsIn(editsInPatch(intent.command)) : []);
      return { ...(together([own, ...ofPatch.filter(({ answer }) => answer === "ask")]) ?? own), line };
    }
  }
}

/** The gravest one, with every reason to ask. A grant is offered only if it would cover all that asks. */
function together(decisions: Decision[]): Decision | undefined {
  const answer = GRAVEST_FIRST.find((each) => decisions.some((decision) => decision.answer === each));
  const gravest = decisions.filter((decision) => decision.answer === answer);
  const [first] = gravest;
  const one =
    gravest.find(({ grants }) => !grants) ??
    (first && { ...first, grants: gravest.flatMap(({ grants }) => grants ?? []) });
  return one?.answer === "ask" ? { ...one, reason: inOne(gravest.map(({ reason }) => reason)) } : one;
}
