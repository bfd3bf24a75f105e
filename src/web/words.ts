export const CHANGED_SINCE_SHOWN =
  "That has changed since it was shown, so nothing was done. Have another look.";

export function capitalised(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function lastName(path: string): string {
  return path.split(/[/\\]/).at(-1) ?? path;
}
