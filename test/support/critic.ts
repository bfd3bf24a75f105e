import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { aHostedProject } from "./hosted.ts";

const ACP_AGENT = join(import.meta.dirname, "acp-agent.js");

export const block = (...findings: object[]) => `\`\`\`REVIEW_COMMENTS\n${JSON.stringify(findings)}\n\`\`\``;

/** A project with two scripted agents: one that works, and one that is the critic. */
export async function aReviewedProject(files: Record<string, string> = {}, critic: object = {}) {
  const agent = (...flags: string[]) => ({ command: process.execPath, args: [ACP_AGENT, ...flags] });
  const agents = { scripted: agent(), duck: agent("--critic") };
  const project = await aHostedProject(files, { config: { agents, critic: { agent: "duck", ...critic } } });
  const inHome = (name: string) => join(project.env.HOME!, name);
  return {
    ...project,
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
