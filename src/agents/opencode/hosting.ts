import { z } from "zod";
import type { Hosting } from "../acp/preset.ts";
import { confinement } from "./confinement.ts";
import { mergedConfig } from "./config.ts";

const rules = z.union([
  z.string().transform((answer) => ({ "*": answer })),
  z.record(z.string(), z.string()),
]);
const config = z.object({ permission: z.record(z.string(), rules).default({}) });

export const hosting: Hosting = {
  command: "opencode",
  args: ["acp"],
  install: "Run `npm install -g opencode-ai`.",
  login: "Run `opencode auth login`.",
  async env(launch, args) {
    const { permission } = config.parse(await mergedConfig(launch, args));
    const [edit, bash] = ["edit", "bash"].map((tool) => asking(permission[tool] ?? permission["*"] ?? {}));
    return { OPENCODE_PERMISSION: JSON.stringify({ edit, bash }) };
  },
  reportsCalls: true,
  windowsShell: "powershell",
  confinement,
};

/** Rules to lay over the user's, so that what those deny stays denied and all else asks. */
function asking(own: Record<string, string>): Record<string, string> {
  const strict = Object.entries(own).map(([pattern, answer]): [string, string] => [
    pattern,
    answer === "deny" ? answer : "ask",
  ]);
  if ("*" in own) return Object.fromEntries(strict);
  // A new pattern goes last, and the last match wins. So each denial is said again after it, under a new name.
  const again = strict
    .filter(([, answer]) => answer === "deny")
    .map(([pattern]) => [`${pattern.replace(/ \*$/, "")}**`, "deny"]);
  return Object.fromEntries([...strict, ["*", "ask"], ...again]);
}
