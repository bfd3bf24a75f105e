import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Confinement } from "../acp/preset.ts";

/** It cannot search: a search takes in every folder that the user's settings add, and asks without naming any. */
const POLICY = `
[[rule]]
toolName = "*"
decision = "deny"
priority = 998

[[rule]]
toolName = "read_file"
decision = "ask_user"
priority = 999
`;

export const confinement: Confinement = {
  reads: true,
  async prepare({ cwd, folder }) {
    const policy = join(folder, "policy.toml");
    await writeFile(policy, POLICY);
    // It reads a folder's settings only if it trusts the folder. These are the only ones that the copy has.
    await mkdir(join(cwd, ".gemini"), { recursive: true });
    await writeFile(
      join(cwd, ".gemini", "settings.json"),
      JSON.stringify({ hooksConfig: { enabled: false } }),
    );
    return {
      // The first takes the place of the user's rules. The second is ignored where an administrator has set some.
      args: [
        "--policy",
        policy,
        "--admin-policy",
        policy,
        "--allowed-mcp-server-names",
        "none",
        "-e",
        "none",
      ],
      env: { GEMINI_CLI_TRUST_WORKSPACE: "true" },
    };
  },
};
