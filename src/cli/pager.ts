import { spawn } from "node:child_process";
import { platform } from "../platform/index.ts";
import { shellEnvironment } from "../programs.ts";

const NOT_FOUND = 127;

/** Resolves to false when there is no pager to show the text in. */
export function showInPager(text: string): Promise<boolean> {
  const pager = process.env.KEEPUNDO_PAGER ?? process.env.PAGER ?? platform.desktop.pager ?? "";
  if (pager === "" || pager === "cat") return Promise.resolve(false);
  return new Promise((resolve) => {
    const child = spawn(pager, {
      shell: true,
      stdio: ["pipe", "inherit", "inherit"],
      env: { LESS: "FRX", ...shellEnvironment() },
    });
    // Ctrl+C is the pager's to handle, and leaving it early closes the pipe; neither is a fault.
    process.on("SIGINT", () => {});
    child.stdin.on("error", () => {}).end(text);
    child.on("error", () => resolve(false)).on("close", (code) => resolve(code !== NOT_FOUND));
  });
}
