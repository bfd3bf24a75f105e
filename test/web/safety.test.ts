import { once } from "node:events";
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { badge } from "../../src/cli/sample/badge.ts";
import { aProject } from "../support/project.ts";
import { aTab, opened } from "./tab.ts";

async function aServer(script = "echo a > a.txt") {
  const project = await aProject();
  project.write("../outside.txt", "beyond the workspace\n");
  project.write("../outside.png", badge([1, 2, 3]));
  await project.turn(script);
  const url = new URL((await project.json("open --no-open")).url);
  const token = url.hash.replace("#token=", "");
  const send = (path: string, body?: object, headers: object = { authorization: `Bearer ${token}` }) =>
    new Promise<{ status?: number; text: string; policy: unknown }>((resolve, reject) => {
      const options = {
        host: url.hostname,
        port: url.port,
        path,
        method: body ? "POST" : "GET",
        headers: { ...headers },
      };
      request(options, (response) => {
        void response.toArray().then((chunks) =>
          resolve({
            status: response.statusCode,
            text: chunks.join(""),
            policy: response.headers["content-security-policy"],
          }),
        );
      })
        .on("error", reject)
        .end(body && JSON.stringify(body));
    });
  const call = async (method: string, input: object, root = project.root) =>
    JSON.parse((await send(`/api/${method}`, { root, request: input })).text);
  return { project, url, token, send, call };
}

describe.runIf(process.platform === "linux")("on Linux, where the kernel lists its sockets", () => {
  test("the page listens on loopback only", async () => {
    const { url } = await aServer();
    const port = Number(url.port).toString(16).toUpperCase().padStart(4, "0");
    const tables = ["/proc/net/tcp", "/proc/net/tcp6"]
      .filter(existsSync)
      .map((file) => readFileSync(file, "utf8"))
      .join("");
    const listening = [...tables.matchAll(new RegExp(`(\\w+):${port} \\w+:0000 0A`, "g"))];
    expect(listening.map(([, address]) => address)).toEqual(["0100007F"]);
  });
});

test("no call is answered without the token", async () => {
  const { project, url, send } = await aServer();
  const undo = { root: project.root, request: { request: { verb: "undo" } } };
  for (const headers of [{}, { authorization: "Bearer " }, { authorization: `Bearer ${"0".repeat(48)}` }])
    for (const path of ["/api/apply", "/page/events", "/page/workspaces", "/page/enter"])
      expect(await send(path, undo, headers)).toMatchObject({ status: 401, text: "" });
  expect(project.exists("a.txt")).toBe(true);
  expect(statSync(join(project.data, "page-address")).mode & 0o077).toBe(0);
  await (await aTab(url.origin + url.pathname)).sees("This page is locked");
});

test("a browser is started with a ticket that works once, never with the token", async () => {
  const { project, token } = await aServer();
  const browser = join(project.base, "browser");
  writeFileSync(browser, '#!/bin/sh\nprintf %s "$1" > "$0.url"\n', { mode: 0o755 });
  expect((await project.attempt([], { BROWSER: browser })).stdout).toContain("is open in your browser");
  const given = readFileSync(`${browser}.url`, "utf8");
  expect(given).not.toContain(token);
  const first = await aTab(given);
  await first.sees("1 file left");
  expect(first.page.url()).not.toContain("token");
  await (await aTab(given)).sees("This page is locked");
});

test("another Host or Origin is refused, even with the token", async () => {
  const { url, token, send } = await aServer();
  const authorization = `Bearer ${token}`;
  for (const other of [
    { host: `example.test:${url.port}` },
    { host: "127.0.0.1" },
    { origin: "http://example.test" },
    { origin: "http://127.0.0.1:1" },
    { origin: "null" },
  ]) {
    expect((await send("/page/workspaces", {}, { authorization, ...other })).status).toBe(403);
    expect((await send("/", undefined, other)).status).toBe(403);
  }
  expect((await send("/page/workspaces", {}, { authorization, origin: url.origin })).status).toBe(200);
});

test("when its port has been taken, the page moves and the old token is void", async () => {
  const { project, url } = await aServer();
  await project.keepundo("stop");
  const other = createServer().listen(Number(url.port), "127.0.0.1");
  onTestFinished(() => void other.close());
  await once(other, "listening");
  const moved = new URL((await project.json("open --no-open")).url);
  expect(moved.port).not.toBe(url.port);
  expect(moved.hash).not.toBe(url.hash);
});

test("no route reads outside a workspace", async () => {
  const { project, send, call } = await aServer(
    "ln -s ../outside.txt link.txt; ln -s ../outside.png link.png; ln -s .. up",
  );
  for (const path of [
    "/../lib/daemon.js",
    "/..%2flib/daemon.js",
    "/%2e%2e/lib/daemon.js",
    "//etc/passwd",
    "/..\\lib\\daemon.js",
  ])
    expect((await send(path)).status).toBe(404);
  for (const path of ["../outside.txt", join(project.base, "outside.txt"), "link.txt", "up/outside.txt"])
    expect(await call("blame", { path })).toHaveProperty("error");
  for (const path of ["../outside.png", "link.png", "up/outside.png"])
    expect(JSON.stringify(await call("images", { path }))).not.toContain("base64");
  expect(JSON.stringify(await call("diff", { context: 9 }))).not.toContain("beyond");
  for (const root of [project.base, `${project.root}/..`, `${project.root}/up`])
    expect((await call("blame", { path: "outside.txt" }, root)).error.message).toContain(
      "is not a workspace",
    );
});

test("the page cannot record turns, and its environment is never used", async () => {
  const { project, send, call } = await aServer("git init -q; echo a > a.txt");
  expect((await call("beginTurn", {})).error.code).toBe("usage");
  const trace = join(project.base, "trace");
  await project.person("git add -A && git commit -qm first");
  writeFileSync(join(project.base, "git"), `#!/bin/sh\n: > "${trace}"\n`, { mode: 0o755 });
  const env = { ...project.env, PATH: project.base };
  await send("/api/plan", { root: project.root, request: { verb: "undo" }, env });
  expect(existsSync(trace)).toBe(false);
  await project.attempt("undo --dry-run", env);
  expect(existsSync(trace)).toBe(true);
});

test("the policy allows only the page's own files", async () => {
  const { send } = await aServer();
  for (const path of ["/", "/page.js", "/missing"]) {
    const { policy } = await send(path);
    expect(policy).toMatch(/^default-src 'none'; script-src 'self';.*frame-ancestors 'none'/);
    expect(policy).not.toMatch(/unsafe|\*|https?:/);
  }
});

test("names, prompts and contents stay text on every screen, and nothing is loaded from elsewhere", async () => {
  const markup = "<img src=x onerror=alert(1)>";
  const project = await aProject();
  const workspace = await project.open();
  await workspace.beginTurn({ thread: markup, prompt: markup, calls: true });
  await workspace.beginCall({ thread: markup, id: "1", tool: markup, command: markup });
  project.write(`${markup}.html`, `${markup}\n<script>alert(1)</script>\nsafe\u202e.exe\n`);
  await workspace.endCall({ thread: markup, id: "1" });
  await workspace.endTurn();
  const tab = await opened(project);
  const isText = async () => {
    await tab.sees(markup);
    expect(await tab.page.locator("body script, img:not([src='/icon.svg'])").count()).toBe(0);
  };
  await tab.page.locator(".hljs-name").first().waitFor();
  await tab.sees("safe‹U+202E›.exe");
  await isText();
  await tab.press("r");
  await tab.dialog.waitFor();
  await isText();
  await tab.press("Escape");
  await tab.click("Keep all");
  for (const link of ["Back to thread", "History", "keepundo: all threads"]) {
    await tab.follow(link);
    await tab.page.locator(".turn, .action-row, .thread-row").first().waitFor();
    await isText();
  }
  expect(tab.requests.filter((url) => !url.startsWith(`${tab.origin}/`))).toEqual([]);
});
