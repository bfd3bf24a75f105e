// Paths and variables as PowerShell and cmd have them.
import { baseName, parentOf, type Paths } from "./paths.ts";
import { UNKNOWN } from "./words.ts";

const DRIVE = /^[a-z]:/i;

/** A path as one of these shells takes it, in the policy's spelling. PowerShell takes backslashes on every system. */
export function fromWindows(word: string, cwd: string, paths: Paths): string {
  const path = word
    .replaceAll("\\", "/")
    .replace(/^(Microsoft\.PowerShell\.Core\/)?FileSystem::/i, "")
    .replace(/^\/\/[?.]\/(?=[a-z]:)/i, "")
    .replace(/^~(?=\/|$)/, () => paths.home);
  if (/^(nul|con):?$/i.test(path)) return "/dev/null";
  const drive = DRIVE.exec(cwd)?.[0] ?? "";
  if (/^\/(?!\/)/.test(path)) return drive + path;
  // Each drive has a current folder, where `D:a` starts.
  const [, given, rest] = /^([a-z]:)([^/].*)/is.exec(path) ?? [];
  if (given === undefined) return path;
  return given.toLowerCase() === drive.toLowerCase() ? `./${rest}` : `${given}/${UNKNOWN}/${rest}`;
}

/** The files with a leading dot that a wildcard matches, as it does not in Bash. Of those, only `.git` is hidden. */
export function dotFilesMatching(path: string, cwd: string, paths: Paths, withHidden: boolean): string[] {
  const name = baseName(path);
  if (!name.startsWith("*") || !path.endsWith(name)) return [];
  const folder = path.slice(0, -name.length);
  const patterns = name.startsWith("*.") ? [`.${name}`, name.slice(1)] : [`.${name}`];
  return patterns
    .filter((pattern) => pattern.includes("*"))
    .flatMap((pattern) => paths.matches(folder + pattern, cwd))
    .filter((match) => withHidden || baseName(match) !== ".git");
}

/** What Windows sets a variable to, where that names a place which matters. `name` is in upper case. */
export function windowsVariable(name: string, { home }: Paths): string | undefined {
  const drive = DRIVE.exec(home)?.[0] ?? "C:";
  switch (name) {
    case "USERPROFILE":
      return home;
    case "USERNAME":
      return baseName(home);
    case "HOMEDRIVE":
    case "SYSTEMDRIVE":
      return drive;
    case "HOMEPATH":
      return home.replace(DRIVE, "");
    case "PUBLIC":
      return `${parentOf(home)}/Public`;
    case "APPDATA":
      return `${home}/AppData/Roaming`;
    case "LOCALAPPDATA":
      return `${home}/AppData/Local`;
    case "SYSTEMROOT":
    case "WINDIR":
      return `${drive}/Windows`;
    case "COMSPEC":
      return "cmd.exe";
    case "PROGRAMFILES":
      return `${drive}/Program Files`;
    case "PROGRAMFILES(X86)":
      return `${drive}/Program Files (x86)`;
    case "PROGRAMDATA":
      return `${drive}/ProgramData`;
    default:
      return undefined;
  }
}
