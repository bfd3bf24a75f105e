import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { aHostedProject } from "./hosted.ts";
import type { Project } from "./project.ts";

const ACP_AGENT = join(import.meta.dirname, "acp-agent.js");

export const block = (...findings: object[]) => `\`\`\`REVIEW_COMMENTS\n${JSON.stringify(findings)}\n\`\`\``;

const agent = (...flags: string[]) => ({ command: process.execPath, args: [ACP_AGENT, ...flags] });
const AGENTS = { scripted: agent(), duck: { ...agent("--critic"), critic: true } };

/** A project with two scripted agents: one that works, and one that is the critic. */
export async function aReviewedProject(files: Record<string, string> = {}, critic: object = {}) {
  const project = await aHostedProject(files, {
    config: { agents: AGENTS, critic: { agent: "duck", ...critic } },
  });
  return { ...project, ...criticOf(project) };
}

/** The same critic, for a project that has no agents. */
export async function aCritic(project: Project) {
  await project.keepundo(["config", "set", "agents", JSON.stringify({ duck: AGENTS.duck })]);
  return criticOf(project);
}

function criticOf(project: Project) {
  const inHome = (name: string) => join(project.env.HOME!, name);
  return {
    /** From now on the critic makes these moves, and then gives this reply. */
    criticSays(reply: string, ...moves: string[]) {
      writeFileSync(inHome("reply.txt"), reply);
      writeFileSync(inHome("critic.txt"), [...moves, "reply reply.txt"].join("\n"));
      rmSync(inHome("critic.log"), { force: true });
    },
    /** Each prompt since then, with what the critic's folder held. */
    criticGot: (): { prompt: string; files: string[]; servers: object[]; cwd: string }[] =>
      existsSync(inHome("critic.log"))
        ? readFileSync(inHome("critic.log"), "utf8")
            .trim()
            .split("\n")
            .map((line) => JSON.parse(line))
        : [],
  };
}
