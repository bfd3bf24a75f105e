import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { aProject } from "./project.ts";

const ACP_AGENT = join(import.meta.dirname, "acp-agent.js");

export type HostedProject = Awaited<ReturnType<typeof aHostedProject>>;

/** A project whose default agent is acp-agent.js, started with these flags. No command asks unless `config` says so. */
export async function aHostedProject(
  files: Record<string, string> = {},
  { flags = [] as string[], config = {} } = {},
) {
  const project = await aProject(files);
  mkdirSync(project.data, { recursive: true });
  const agents = { scripted: { command: process.execPath, args: [ACP_AGENT, ...flags] } };
  const approvals = { allow: ["rm", "sed", "sleep", "cp"] };
  writeFileSync(join(project.data, "config.json"), JSON.stringify({ agents, approvals, ...config }));
  const words = (prompt: string, thread: string) => ["chat", "-t", thread, "-m", prompt];
  return {
    ...project,
    /** One turn, as JSON. */
    chat: (prompt: string, thread = "work") => project.json(words(prompt, thread)),
    /** One turn, as a person sees it. */
    tell: (prompt: string, thread = "work") => project.attempt(words(prompt, thread)),
    /** The prompts that the agent's conversation holds. */
    heard: async (thread = "work") => (await project.attempt(words("recall", thread))).stdout,
    running: () =>
      expect
        .poll(async () => (await project.json("status")).threads[0]?.running, { timeout: 20_000 })
        .toBe(true),
  };
}
