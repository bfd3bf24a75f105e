import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Client } from "../../src/api/client.ts";
import { CHANGES } from "../../src/cli/self-test/changes.ts";
import { roundTrip } from "../../src/cli/self-test/round-trip.ts";
import { openRoot } from "../../src/library/workspace.ts";
import { places } from "../../src/places.ts";
import { platform } from "../../src/platform/index.ts";
import { aProject } from "../support/project.ts";

async function selfTest(variables: object = {}) {
  const project = await aProject({ "mine.txt": "mine\n" }, { git: true });
  // The worst place for it: inside the user's own repository.
  const temporary = project.path("scratch");
  mkdirSync(temporary);
  const env = { KEEPUNDO_HOME: undefined, TMPDIR: temporary, TEMP: temporary, ...variables };
  const { code, stdout } = await project.attempt("doctor --self-test --json", env);
  expect(stdout).not.toContain(JSON.stringify(project.base).slice(1, -1));
  expect([readdirSync(temporary), readdirSync(project.env.HOME!)]).toEqual([[], [".gitconfig"]]);
  return { code, report: JSON.parse(stdout) };
}

test("the self-test passes, and leaves nothing behind", async () => {
  const { code, report } = await selfTest();
  expect(report.findings.map(({ subject }: { subject: string }) => subject)).toEqual([
    ...CHANGES.map(({ name }) => name),
    "the store",
    "the watcher",
  ]);
  const tolerated = platform.watching.isProved ? ["ok"] : ["ok", "note"];
  expect(report.findings.filter(({ state }: { state: string }) => !tolerated.includes(state))).toEqual([]);
  expect([code, report.ok]).toEqual([0, true]);
});

test("a daemon that cannot start is a fault, and the watcher is still tried", async () => {
  const { code, report } = await selfTest({ CODEX_SANDBOX: "1" });
  expect(report).toMatchObject({ ok: false, findings: [{ state: "fault" }, { subject: "the watcher" }] });
  expect(code).toBe(1);
});

test("an undo that gives other bytes is a fault of that change alone", async () => {
  const { base, root, data } = await aProject();
  const workspace = await openRoot(places(data), root);
  const client = Object.assign(new Client(), {
    async call(_: unknown, method: string, request: { request?: { verb: string } }) {
      const answer = await workspace.call(method, request);
      if (request.request?.verb === "undo") writeFileSync(join(root, "0/file"), "one\ntwo\nthree\n");
      return answer;
    },
  });
  const findings = await roundTrip(client, base).finally(() => workspace.close());
  expect(findings.filter(({ state }) => state === "fault")).toMatchObject([
    { subject: CHANGES[0]!.name, message: expect.stringMatching(/^after the undo, file is a file/) },
  ]);
});
