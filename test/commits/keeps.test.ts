import { expect, test } from "vitest";
import { numbered } from "../support/project.ts";
import { aRepository } from "./story.ts";

const ALL = [".env", "a", "gone", "link", "new"];

/** One turn has changed two places of `a`, and made or removed a file of each kind. */
async function aTurn() {
  const repo = await aRepository({ a: numbered(20), gone: "gone\n" });
  await repo.agent(
    "perl -pi -e 's/^line (2|19)$/agent $1/' a; rm gone; echo new > new; ln -s a link; echo KEY=1 > .env",
  );
  const pending = async () => (await repo.workspace.diff()).files.map(({ path }) => path).sort();
  return {
    ...repo,
    pending,
    /** The person runs each command, with a look at the queue after it. Gives the last look. */
    async after(...commands: string[]) {
      for (const command of commands) await repo.person(command).then(pending);
      return pending();
    },
  };
}

test.each([
  ["git add -A", "git reset -q"],
  ["git add -A", "git restore --staged ."],
  ["git add -A; git commit -qm mine", "git reset -q HEAD~"],
  ["git add -A; git commit -qm mine; git reset -q --soft HEAD~", "git reset -q"],
])("what `%s` kept is pending again after `%s`", async (keep, takeBack) => {
  const repo = await aTurn();
  expect(await repo.after(keep)).toEqual([]);
  expect(await repo.after(takeBack)).toEqual(ALL);
  expect(await repo.after("git add -A")).toEqual([]);
});

test("what was kept by staging is pending when a stash brings it back unstaged", async () => {
  const repo = await aTurn();
  expect(await repo.after("git add a gone", "git stash -q", "git stash pop -q")).toEqual(ALL);
});

test("only the hunk that is unstaged is pending again", async () => {
  const repo = await aTurn();
  await repo.after("git add -A", "printf 'y\\nn\\n' | git reset -qp -- a");
  expect((await repo.workspace.diff()).files).toMatchObject([{ path: "a", added: 1, removed: 1 }]);
});

test("what the person has kept themselves, before or after staging it, stays kept", async () => {
  const repo = await aTurn();
  await repo.keep({ paths: ["a"] });
  await repo.after("git add -A");
  await repo.keep({ turn: 1, paths: ["new"] });
  expect(await repo.after("git reset -q")).toEqual([".env", "gone", "link"]);
});

test("what keepundo staged or committed for a turn is pending again after a reset, also an agent's", async () => {
  const repo = await aTurn();
  await repo.stage({ turn: 1 });
  expect(await repo.pending()).toEqual([".env"]);
  await repo.agent("git reset -q");
  expect(await repo.pending()).toEqual(ALL);
  await repo.commit({ turn: 1 });
  expect(await repo.after("git reset -q HEAD~")).toEqual(ALL);
});

test("a staged hunk that a later turn has changed is pending again with it", async () => {
  const repo = await aTurn();
  await repo.after("git add -A");
  await repo.agent("perl -pi -e 's/^agent 2$/again/' a");
  await repo.after("git reset -q");
  await repo.workspace.apply({ request: { verb: "undo", paths: ["a"] } });
  expect(repo.read("a")).toBe(numbered(20));
});

test("a commit stays kept through later commits, an amend, a rebase and a switch", async () => {
  const repo = await aTurn();
  const pending = await repo.after(
    "git branch old; git add -A; git commit -qm mine",
    "perl -pi -e 's/^agent 2$/mine/' a; git commit -qam later",
    "echo more >> new; git commit -qa --amend -m later",
    "git switch -q old; echo x > x; git add x; git commit -qm x",
    "git switch -q main",
    "git rebase -q old",
  );
  expect(pending).toEqual([]);
});
