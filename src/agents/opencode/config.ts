import { json } from "node:stream/consumers";
import { type Launch, withAgent, wordsBefore } from "../forking.ts";

/** OpenCode's settings, as it merges them from all of their files. */
export function mergedConfig(launch: Omit<Launch, "folder">, args: string[]): Promise<unknown> {
  return withAgent(launch, [...wordsBefore("acp", args), "debug", "config"], ({ stdout }) => json(stdout));
}
