import { platform } from "../platform/index.ts";
import { findProgram } from "../programs.ts";
import { startWindow } from "../start-window.ts";

/** Shows an address in the user's browser. Says whether that worked, as far as can be told. */
export function showInBrowser(url: string): Promise<boolean> {
  const [name, ...words] = opener();
  const program = name && findProgram(name);
  return program ? startWindow(program, [...words, url]) : Promise.resolve(false);
}

export function hasBrowser(): boolean {
  const [name] = opener();
  return name !== undefined && findProgram(name) !== undefined;
}

function opener(): string[] {
  const { BROWSER, DISPLAY, SSH_CONNECTION } = process.env;
  if (BROWSER) return [BROWSER];
  // Over ssh it would open on the other machine's screen, unless that is forwarded.
  if (SSH_CONNECTION) return /^[^:]+:/.test(DISPLAY ?? "") ? ["xdg-open"] : [];
  return platform.desktop.opener(process.env) ?? [];
}
