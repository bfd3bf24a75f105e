import { type Browser, type BrowserContextOptions, chromium } from "playwright-core";
import { afterAll, expect, onTestFinished } from "vitest";
import type { Project } from "../support/project.ts";

const PATIENCE = 15_000;

let browser: Promise<Browser> | undefined;
afterAll(async () => (await browser)?.close());

export type Tab = Awaited<ReturnType<typeof aTab>>;

export const eventually = <T>(look: () => T) => expect.poll(look, { timeout: PATIENCE, interval: 25 });

/** What `keepundo open` shows for a project, in a browser with nothing remembered. */
export async function opened(project: Project, options: BrowserContextOptions = {}) {
  return aTab((await project.json("open --no-open")).url, options);
}

/** The test fails if the page throws, or breaks its own content security policy. */
export async function aTab(url: string, options: BrowserContextOptions = {}) {
  browser ??= chromium.launch({ executablePath: process.env.CHROMIUM });
  const context = await (await browser).newContext({ viewport: { width: 1200, height: 800 }, ...options });
  context.setDefaultTimeout(PATIENCE);
  const page = await context.newPage();
  const [faults, requests]: [string[], string[]] = [[], []];
  page.on("pageerror", (error) => faults.push(error.stack ?? error.message));
  page.on(
    "console",
    (message) => /Content Security|TrustedHTML/.test(message.text()) && faults.push(message.text()),
  );
  page.on("request", (request) => requests.push(request.url()));
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);

  const named = (name: string | RegExp) => ({ name, exact: true });
  const dialog = page.getByRole("dialog").last();
  return {
    page,
    dialog,
    requests,
    origin: new URL(url).origin,
    button: (name: string | RegExp) => page.getByRole("button", named(name)).first(),
    click: (name: string | RegExp) => page.getByRole("button", named(name)).first().click(),
    follow: (name: string | RegExp) => page.getByRole("link", named(name)).first().click(),
    /** Presses a button of the dialog on top. */
    answer: (name: string | RegExp) => dialog.getByRole("button", named(name)).click(),
    sees: (text: string | RegExp) => page.getByText(text).filter({ visible: true }).first().waitFor(),
    line: (text: string) =>
      page
        .locator(".line")
        .filter({ has: page.getByText(text, { exact: true }) })
        .last(),
    turn: (number: number) => page.getByRole("article", named(`Turn ${number}`)),
    /** The names in the list of files. */
    files: () =>
      page.locator(".file-list .path").evaluateAll((all) => all.map((each) => each.getAttribute("title"))),
    /** The lines of the hunk that the keys act on. */
    current: () => page.locator(".line[data-current] .code").allTextContents(),
    async press(...keys: string[]) {
      for (const key of keys) await page.keyboard.press(key);
    },
  };
}
