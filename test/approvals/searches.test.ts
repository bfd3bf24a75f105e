import { join } from "node:path";
import { expect, test } from "vitest";
import { anAgent, PROMPTING } from "./agent.ts";

const FILES = { ".env": "KEY=1\n", "src/a.ts": "a\n" };
const IGNORED = { ...FILES, ".gitignore": ".env\n" };

test.for([
  {
    where: "a hidden secret",
    files: FILES,
    ask: ["rg --hidden KEY", "rg -. KEY", "git grep --untracked KEY", "rg -g '*' KEY", "ag KEY", "ack KEY"],
    allow: ["rg KEY", "rg -. KEY src", "rg -. -l KEY", "rg -. -g '!.env' KEY", "git grep KEY -- '*.ts'"],
  },
  {
    where: "an ignored secret",
    files: IGNORED,
    ask: ["rg -uu KEY", "rg --hidden --no-ignore KEY", "grep -r KEY ."],
    allow: ["rg KEY", "rg --hidden KEY", "rg -u KEY", "git grep --untracked KEY"],
  },
  {
    where: "a key in a subfolder",
    files: { ...IGNORED, "ops/tls/server.key": "k\n" },
    ask: ["rg KEY", "rg KEY *", "rg -f src/a.ts", "grep -r KEY ops", "git grep KEY"],
    allow: ["rg KEY src", "rg -t ts KEY", "rg -g '*.[ch]' KEY", "grep -r --exclude-dir=tls KEY ops"],
  },
  {
    where: "a key in an ignored folder",
    files: { "ops/.gitignore": "tls/\r\n", "ops/tls/server.key": "k\n" },
    ask: ["rg -u KEY", "rg KEY ops/tls"],
    allow: ["rg KEY", "rg KEY ops"],
  },
])("with $where, a search asks only if it would read it", async ({ files, ask, allow }) => {
  const agent = await anAgent(files as Record<string, string>, { mode: "auto" });
  for (const [answer, lines] of Object.entries({ ask, allow }))
    for (const line of lines) expect((await agent.runs(line, PROMPTING)).answer, line).toBe(answer);
});

test("an agent's own search tool asks when it names a secret", async () => {
  const agent = await anAgent(IGNORED, { holdSeconds: 1 });
  const grep = async (fields: object) =>
    (await agent.wants("Grep", { pattern: ".", ...fields }, PROMPTING)).answer;
  for (const glob of [".env*", "**/.env", "*.{ts,pem}", "*.ts,.env", ".e?v", "*"])
    expect(await grep({ glob }), glob).toBe("ask");
  expect(await grep({ path: ".env" })).toBe("ask");
  for (const fields of [{}, { glob: "*.{ts,js}" }, { glob: "!.env" }, { path: "src", glob: "*" }])
    expect(await grep(fields)).toBe("none");

  const call = { tool_name: "read_many_files", tool_input: { include: ["src/a.ts", ".env"] } };
  const { stdout } = await agent.pipe(
    `sh ${join(agent.data, "hooks/keepundo-hook")} gemini BeforeTool`,
    JSON.stringify({ session_id: "g", cwd: agent.root, ...call }),
  );
  expect(stdout).toContain("`.env` is a secret file");
});
