import { readFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { places } from "../../src/places.ts";
import { aProject } from "../support/project.ts";

test("a client that can read the disk and reach the socket, but no more, cannot choose what the daemon runs", async () => {
  const project = await aProject({ "a.txt": "a\n" });
  await project.keepundo("checkpoint");
  const post = (path: string, input?: object) =>
    new Promise<string>((resolve, reject) => {
      const headers = { "keepundo-proof": "guessed" };
      request({ socketPath: places(project.data).socket, path, method: "POST", headers }, (response) =>
        resolve(text(response)),
      )
        .on("error", reject)
        .end(JSON.stringify({ folder: project.root, request: input, env: { PATH: project.root } }));
    });
  const settings = {
    "tryouts.check": "true",
    tryouts: { check: "true" },
    "agents.mine": { command: "true" },
    languageServers: { mine: { command: "true" } },
    trustedWorkspaces: [project.root],
    workspaces: { [project.root]: { tryouts: { check: "true" } } },
  };
  const before = await project.json("config");
  for (const [key, value] of Object.entries(settings))
    expect(await post("/api/setConfig", { key, value })).toContain("outside any agent's sandbox");
  expect(await post("/diagnostics/trust", { trusted: true })).toContain("outside any agent's sandbox");
  expect(await post("/daemon/open")).toContain("outside any agent's sandbox");
  expect(await project.json("config")).toEqual(before);
  expect(await post("/api/setConfig", { key: "tryouts.seconds", value: 5 })).toContain('"seconds":5');

  const url = new URL((await project.json("open --no-open")).url);
  const token = url.hash.replace("#token=", "");
  const stored = readFileSync(join(project.data, "page-address"), "utf8").trim().split(" ");
  const statusWith = async (secret: string) =>
    (
      await fetch(`${url.origin}/page/workspaces`, {
        method: "POST",
        headers: { authorization: `Bearer ${secret}` },
      })
    ).status;
  expect(await Promise.all([...stored, token].map(statusWith))).toEqual([401, 401, 200]);
});
