import { spawn } from "node:child_process";
import { findProgram } from "../programs.ts";

/** An opener that is still running by then is showing the page. */
const FAILS_WITHIN = 1000;

/** Shows an address in the user's browser. Says whether that worked, as far as can be told. */
export function showInBrowser(url: string): Promise<boolean> {
  const [name, ...words] = opener();
  const program = name && findProgram(name);
  if (!program) return Promise.resolve(false);
  return new Promise((resolve) => {
    const child = spawn(program, [...words, url], { detached: true, stdio: "ignore", windowsHide: true });
    const patience = setTimeout(resolve, FAILS_WITHIN, true);
    const ended = (shown: boolean): void => {
      clearTimeout(patience);
      resolve(shown);
    };
    child
      .on("error", () => ended(false))
      .on("exit", (code) => ended(code === 0))
      .unref();
  });
}

function opener(): string[] {
  const { BROWSER, DISPLAY, WAYLAND_DISPLAY, WSL_DISTRO_NAME } = process.env;
  if (BROWSER) return [BROWSER];
  if (process.platform === "darwin") return ["open"];
  if (process.platform === "win32" || WSL_DISTRO_NAME) return ["rundll32.exe", "url.dll,FileProtocolHandler"];
  return DISPLAY || WAYLAND_DISPLAY ? ["xdg-open"] : [];
}
