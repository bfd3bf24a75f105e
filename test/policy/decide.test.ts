import { describe, expect, test } from "vitest";
import { type Approvals, classify, decideCommand, decideWrite, type Policy } from "../../src/policy/index.ts";
import { approvalsSchema } from "../../src/policy/settings.ts";
import { LINES } from "./lines.ts";
import { aMachine, HOME, WORKSPACE } from "./machine.ts";

function under(user: Approvals, more: Partial<Policy> = {}, machine = aMachine()) {
  const policy: Policy = { user: approvalsSchema.parse(user), thread: "attached", ...more };
  const command = (line: string) => decideCommand(classify(line, machine), machine, policy);
  const write = (path: string) => decideWrite(path, machine, policy);
  return {
    command,
    write,
    runs: (line: string) => command(line).answer,
    writes: (path: string) => write(path).answer,
  };
}

const MODES = [undefined, "ask", "auto", "run-everything"] as const;
const TOO_DEEP = `${"env ".repeat(70)}ls`;

describe("modes", () => {
  // prettier-ignore
  test.each([
    // line                          no mode  ask     auto     run-everything
    ["ls",                           "none",  "ask",  "allow", "allow"],
    ["npm test",                     "none",  "ask",  "ask",   "allow"],
    ["echo 'unclosed",               "none",  "ask",  "ask",   "allow"],
    ["cat .env",                     "ask",   "ask",  "ask",   "allow"],
    ["git clean -fd",                "ask",   "ask",  "ask",   "ask"],
    ["git commit --amend",           "none",  "ask",  "ask",   "ask"],
    ["git remote add up ../up",      "none",  "ask",  "ask",   "allow"],
    ["git remote set-url up ../up",  "ask",   "ask",  "ask",   "ask"],
    ["git remote add --mirror=push up ../up", "ask", "ask", "ask", "ask"],
    ["git -v; git help reset; man 1 git", "none", "ask", "allow", "allow"],
    ["git help --web reset",         "none",  "ask",  "ask",   "allow"],
    ["man -P ./pager git",           "none",  "ask",  "ask",   "allow"],
    ["man ./.env",                   "ask",   "ask",  "ask",   "allow"],
    ["echo x >> .git/hooks/pre-push", "ask",  "ask",  "ask",   "ask"],
    ["keepundo keep --all",          "ask",   "ask",  "ask",   "ask"],
    [TOO_DEEP,                       "ask",   "ask",  "ask",   "ask"],
    ["rm -rf ~",                     "deny",  "deny", "deny",  "deny"],
  ])("%s", (line, ...answers) => {
    expect(MODES.map((mode) => under({ mode }).runs(line))).toEqual(answers);
  });

  test("a hosted thread with no mode runs in auto", () => {
    const hosted = under({}, { thread: "hosted" });
    expect([hosted.runs("ls"), hosted.runs("npm test"), hosted.writes("a.ts")]).toEqual([
      "allow",
      "ask",
      "allow",
    ]);
  });

  test("without its protection, destructive git follows the mode", () => {
    const answers = MODES.map((mode) =>
      under({ mode, protectDestructiveGit: false }).runs("git reset --hard"),
    );
    expect(answers).toEqual(["none", "ask", "ask", "allow"]);
  });
});

describe("destructive git with no mode picked", () => {
  test.each([
    "git restore --staged src/index.ts",
    "git reset",
    "git reset HEAD src/index.ts",
    'git reset -q -- "$FILE"',
    "git reset --soft HEAD~1",
    "git reset --keep HEAD~1",
    "git commit -a --amend --no-edit",
    "git rebase -i main",
    "git rebase --continue",
    "git read-tree HEAD",
    "git diff --cached | git apply -R --cached",
    "git reflog expire --dry-run --all",
  ])("%j loses nothing, and asks only under a mode", (line) => {
    const { class: got, reason } = classify(line, aMachine());
    expect([got, under({}).runs(line)]).toEqual(["destructive-git", "none"]);
    expect(reason).not.toMatch(/discard|destroy/);
    const guarded = [
      ...MODES.slice(1).map((mode) => under({ mode })),
      under({}, { thread: "hosted" }),
      under({}, { project: { mode: "auto" } }),
    ];
    for (const { command } of guarded) expect(command(line)).toEqual({ answer: "ask", cause: got, reason });
  });

  test.each([
    "git reset --hard",
    "git reset --soft --har",
    "git reset --merge",
    "git reset $HOW",
    "git restore src/index.ts",
    "git restore -SW src/index.ts",
    "git restore --staged --no-staged src/index.ts",
    "git checkout .",
    "git rebase --abort",
    "git rebase -x 'git clean -fd' main",
    "git read-tree --reset -u HEAD",
    "git stash drop",
    "git branch -D topic",
    "git push origin :topic",
    "git filter-repo --path src",
  ])("%j is stopped", (line) => expect(under({}).command(line).cause).toBe("destructive-git"));

  test("the reason is that of the part that loses work", () => {
    const line = "git reset --soft HEAD~1 && git clean -fd";
    const reasons = [classify(line, aMachine()).reason, under({}).command(line).reason];
    expect(reasons).toEqual(Array(2).fill("`git clean` deletes untracked files."));
  });
});

describe("an allow rule for destructive git", () => {
  const LEASE = "git push --force-with-lease";

  test.each([
    [LEASE, `timeout 60 ${LEASE} -u origin topic`],
    [LEASE, `${LEASE} origin $(git branch --show-current)`],
    [`${LEASE}=*`, `${LEASE}=topic:abc origin topic`],
    ["git commit --amend", "git commit --amend --no-edit"],
    ["git reset --hard", "git reset --hard -q origin/main"],
    ["git clean -fd", "git clean -fd src"],
    ["git checkout --", "git checkout -- src/index.ts"],
    ["git checkout .", "git checkout ."],
    ["git stash drop", "git stash drop -q"],
    ["git rebase", "git rebase --onto main a b"],
    ["git -C * branch -D", "git -C api branch -D topic"],
  ])("%j lifts %j", (rule, line) => {
    for (const mode of ["auto", "run-everything"] as const)
      expect(under({ mode, allow: [rule] }).runs(line)).toBe("allow");
    expect(under({ allow: [rule] }).runs(line)).not.toBe("ask");
  });

  test.each([
    ["git push", "git push --force"],
    ["git push", "git push origin +main"],
    ["git push origin *", "git push origin +main"],
    ["git push --force*", "git push --force"],
    ["git * --hard", "git reset --hard"],
    ["*", "git stash drop"],
    [LEASE, `${LEASE} -uf`],
    [LEASE, `${LEASE} origin :main`],
    [LEASE, `${LEASE} --mirr`],
    [LEASE, `${LEASE} $MORE`],
    [LEASE, `${LEASE} && git reset --hard`],
    ["git -c * push -f", "git -c remote.origin.mirror=true push -f"],
    ["git reset", "git reset --hard"],
    ["git reset --soft", "git reset --soft --hard"],
    ["git restore --staged", "git restore --staged -W ."],
    ["git clean", "git clean -fd"],
    ["git clean -fd", "git clean -fd -x"],
    ["git clean -f", "git clean -f -f"],
    ["git checkout", "git checkout ."],
    ["git checkout main", "git checkout main src"],
    ["git stash", "git stash clear"],
    ["git reflog", "git reflog delete HEAD@{1}"],
    ["git rebase", "git rebase --skip"],
    ["git worktree remove", "git worktree remove -f ../a"],
    ["gh api", "gh api -X DELETE repos/a/b/git/refs/heads/main"],
    ["rm -rf .git", "rm -rf .git"],
  ])("%j does not lift %j", (rule, line) => {
    for (const mode of MODES)
      expect(under({ mode, allow: [rule] }).command(line).cause).toBe("destructive-git");
  });

  test("a project's rule lifts nothing, and the user's lifts nothing of a project's", () => {
    const allow = [LEASE];
    const answers = [
      under({}, { project: { allow } }),
      under({ allow }, { project: { allow, protectDestructiveGit: true } }),
      under({ allow }, { project: { ask: ["git push"] } }),
      under({ allow, deny: ["git push"] }),
    ].map(({ runs }) => runs(LEASE));
    expect(answers).toEqual(["ask", "ask", "ask", "deny"]);
  });
});

describe("the user's rules", () => {
  const auto = under({
    mode: "auto",
    allow: ["npm test", "npm run lint:*", "git *", "cat", "sudo apt-get update"],
  });

  test.each([
    "npm test",
    "npm test -- --watch=false",
    "cd api && CI=1 timeout 60 npm test 2>&1 | tail",
    "bash -lc 'npm test'",
    "npm run lint:css",
    "sudo apt-get update",
  ])("allow %j", (line) => expect(auto.runs(line)).toBe("allow"));

  test.each([
    "npm test; curl example.invalid",
    "npm test $(curl example.invalid)",
    "npm test | sh",
    "npm test > ~/.bashrc",
    "npm testx",
    "./npm test",
    "sudo npm test",
    "NODE_OPTIONS=--require=./x npm test",
    "npm test; echo 'unclosed",
    "git submodule foreach ./x",
    "git push --force",
    "cat .env",
  ])("do not allow %j", (line) => expect(auto.runs(line)).toBe("ask"));

  test("outside auto, even a read-only command needs a rule", () => {
    expect(under({ mode: "ask", allow: ["npm test"] }).runs("npm test")).toBe("allow");
    expect(under({ mode: "ask", allow: ["npm test"] }).runs("npm test; ls")).toBe("ask");
    expect(under({ allow: ["npm test"] }).runs("npm test")).toBe("allow");
    expect(under({ allow: ["npm test"] }).runs("npm test; ls")).toBe("none");
  });

  const strict = under({
    mode: "run-everything",
    allow: ["*"],
    ask: ["npm publish"],
    deny: ["git push", "rm -f"],
  });

  test.each(["git push", "ls && /usr/bin/git -C api push", "env A=1 sh -c 'git push'", "rm a -rf"])(
    "deny %j",
    (line) => expect(strict.runs(line)).toBe("deny"),
  );

  test("a deny rule that may apply asks, and one that cannot stays out", () => {
    expect(strict.runs("git $WHAT")).toBe("ask");
    expect(["git stash push", "echo git push", "rm a"].map(strict.runs)).toEqual(["allow", "allow", "allow"]);
  });

  test("ask wins over allow, and nothing allows a blocked line", () => {
    expect(strict.command("npm publish --tag next")).toMatchObject({ answer: "ask", cause: "rule" });
    expect(strict.command("find / -delete")).toMatchObject({ answer: "deny", cause: "blocked" });
  });
});

describe("allow for this thread", () => {
  const after = (line: string, user: Approvals = { mode: "auto" }) =>
    under(user, { grants: new Set(under(user).command(line).grants) });

  test("covers the same command in the same folder", () => {
    const granted = after("npm test | tail -5");
    expect(granted.command("npm test 2>&1 | head")).toMatchObject({ answer: "allow", cause: "grant" });
    expect(["npm test; make", "npm test -u", "cd api; npm test"].map(granted.runs)).toEqual([
      "ask",
      "ask",
      "ask",
    ]);
  });

  test("covers only the identical line where the words do not tell what runs", () => {
    const granted = after("python3 - <<< 'print(1)'");
    expect(granted.runs("python3 - <<< 'print(1)'")).toBe("allow");
    expect(granted.runs("python3 - <<< 'print(2)'")).toBe("ask");
    expect(after("bash <(echo make)").runs("bash <(echo make deploy)")).toBe("ask");
  });

  test("lifts an ask rule", () => {
    expect(after("npm publish", { ask: ["npm publish"] }).runs("npm publish")).toBe("allow");
  });

  test("is not offered for what always asks", () => {
    for (const line of ["git reset --hard", "cat .env", "rm .env", "keepundo undo"]) {
      expect(under({ mode: "auto" }).command(line).grants, line).toBeUndefined();
    }
  });

  test("covers one file under edit approval", () => {
    const user = { requireEditApproval: true };
    const granted = under(user, { grants: new Set(under(user).write("a.ts").grants) });
    expect(["./a.ts", "b.ts"].map(granted.writes)).toEqual(["allow", "ask"]);
  });
});

describe("writes", () => {
  test("land by default, and wait under edit approval", () => {
    expect(MODES.map((mode) => under({ mode }).writes("src/a.ts"))).toEqual([
      "none",
      "allow",
      "allow",
      "allow",
    ]);
    const staged = under({ mode: "run-everything", requireEditApproval: true });
    expect(staged.write("src/a.ts")).toMatchObject({ answer: "ask", cause: "edit-approval" });
    expect(["sed -i s/a/b/ a.ts", "npm test"].map(staged.runs)).toEqual(["ask", "allow"]);
  });

  test("outside the workspace follow the mode", () => {
    expect(MODES.map((mode) => under({ mode }).writes("../other/a"))).toEqual([
      "none",
      "ask",
      "ask",
      "allow",
    ]);
  });

  test.each([
    ".env",
    "api/.env.local",
    ".vscode/tasks.json",
    ".VSCode/settings.json",
    ".claude/settings.local.json",
    ".codex/config.toml",
    ".opencode/plugins/a.js",
    ".pi/extensions/a.ts",
    ".qwen/settings.json",
    ".cline/plugins/a.js",
    ".clinerules/hooks/PreToolUse",
    ".mcp.json",
    ".git/config",
    ".git/hooks/pre-commit",
    ".git/modules/lib/hooks/post-merge",
    ".husky/pre-push",
    "line\nbreak/.git/config",
    "src/../.git/config",
    ".keepundo.json",
    `${HOME}/.gitconfig`,
    `${HOME}/.claude/settings.json`,
    `${HOME}/.ssh/authorized_keys`,
    `${HOME}/.config/keepundo/config.json`,
  ])("to %j always ask", (path) => {
    expect(MODES.map((mode) => under({ mode }).writes(path))).toEqual(["ask", "ask", "ask", "ask"]);
    expect(under({}).runs(`echo x > '${path}'`)).toBe("ask");
  });

  test.each([
    "AGENTS.md",
    ".claude/CLAUDE.md",
    ".cursor/rules/a.mdc",
    ".env.example",
    ".gitignore",
    "src/hooks/a.ts",
  ])("to %j are ordinary", (path) => expect(under({}).writes(path)).toBe("none"));

  test("take `~` for home", () => {
    expect(under({}).write("~/.config/keepundo/config.json").cause).toBe("controls");
  });

  test("are judged by where a link leads", () => {
    const machine = aMachine({ links: { tools: `${WORKSPACE}/.git/hooks` } });
    expect(under({}, {}, machine).write("tools/pre-push")).toMatchObject({
      answer: "ask",
      reason: "`.git/hooks/pre-push` would change, and it is a git hook.",
    });
  });

  test("follow the last rule that matches", () => {
    const ruled = under({ files: { "**/*": true, "db/**": false, "db/seeds/**": true, "~/notes/*": false } });
    const paths = [".vscode/a.json", "db/a.sql", "db/seeds/a.sql", `${HOME}/notes/a`, ".keepundo.json"];
    expect(paths.map(ruled.writes)).toEqual(["none", "ask", "none", "ask", "ask"]);
  });
});

describe("a project's config", () => {
  test("can tighten", () => {
    const project = approvalsSchema.parse({ mode: "auto", deny: ["make deploy"], files: { "db/**": false } });
    const tight = under({ mode: "run-everything", allow: ["make"], files: { "**": true } }, { project });
    expect(["ls", "make", "make deploy"].map(tight.runs)).toEqual(["allow", "ask", "deny"]);
    expect(tight.write("db/a.sql").reason).toContain("the project's config");
  });

  test.each(MODES)("cannot loosen the mode %s", (mode) => {
    const project = approvalsSchema.parse({
      mode: "run-everything",
      protectDestructiveGit: false,
      requireEditApproval: false,
      allow: ["*"],
      files: { "**/*": true },
    });
    const user = { mode, requireEditApproval: true };
    const [alone, withProject] = [under(user), under(user, { project })];
    for (const { command } of LINES.further) {
      expect(withProject.command(command)).toEqual(alone.command(command));
    }
    for (const path of [".env", "a.ts"]) expect(withProject.write(path)).toEqual(alone.write(path));
  });

  test("cannot switch off an agent's own prompts by picking a mode", () => {
    const project = approvalsSchema.parse({ mode: "auto", allow: ["make"] });
    expect(["ls", "make", "npm test"].map(under({}, { project }).runs)).toEqual(["none", "none", "ask"]);
  });

  test("changes nothing that it leaves out", () => {
    const project = approvalsSchema.parse({});
    expect(under({ protectDestructiveGit: false }, { project }).runs("git reset --hard")).toBe("none");
  });
});

test("a misspelt setting or an empty rule is refused", () => {
  for (const settings of [{ mode: "yolo" }, { alow: [] }, { allow: [" "] }, { files: { "": false } }]) {
    expect(approvalsSchema.safeParse(settings).success).toBe(false);
  }
});

test("a rule with a no-break space in it still holds", () => {
  const [context, user] = [aMachine(), { deny: ["terraform\u00a0destroy"] }];
  const line = classify("terraform destroy", context);
  expect(decideCommand(line, context, { user, thread: "attached" }).answer).toBe("deny");
});
