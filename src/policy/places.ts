// The places that matter whichever tool touches them.
import { baseName, below, contains, type Paths } from "./paths.ts";

const STREAM = /^\/dev\/(null|stdin|stdout|stderr|tty|zero|u?random|fd\/\d+)$/;
const DISK =
  /^\/dev\/((s|h|v|xv)d[a-z*?[]|nvme|mmcblk|r?disk|md[\d/]|dm-|mapper\/|block\/|(ada|da|nvd)\d|root$)|^\/physicaldrive\d/i;
const SYSTEM_FOLDER =
  /^(\/(bin|boot|dev|etc|home|lib|lib64|root|sbin|usr|var|System|Library|Users|Applications)|\/usr\/(bin|lib)|(\/mnt)?\/c|[a-z]:\/(Windows(\/System32)?|Users|Program Files( \(x86\))?|ProgramData)?)$/i;
const OTHER_HOME = /^(\/home|([a-z]:)?\/Users)\/[\w.-]+$/i;
const CREDENTIALS_IN_HOME =
  /^(\.(ssh|aws|azure|gnupg|kube|password-store|netrc|npmrc|pypirc|pgpass|git-credentials|vault-token)|\.config\/(gh|gcloud)|\.docker\/config\.json|\.cargo\/credentials(\.toml)?|\.(claude|codex|gemini)\/(\.credentials|auth|oauth_creds)\.json|Library\/Keychains|_netrc|AppData\/Roaming\/(GitHub CLI|gcloud|gnupg)|AppData\/\w+\/Microsoft\/(Credentials|Protect|Vault))(\/|$)/i;
const PUBLIC_IN_SSH = /^\.ssh\/(.*\.pub|known_hosts|config)$/;
const SYSTEM_CREDENTIALS = /^(\/private)?\/etc\/(g?shadow|master\.passwd)|^\/proc\/.*\/environ$/;
const PROJECT_CONFIG = /(^|\/)\.keepundo\.json$/i;

/** Reading or writing it touches no file. */
export function isStream(path: string): boolean {
  return STREAM.test(path);
}

export function isDisk(path: string): boolean {
  return DISK.test(path);
}

/** Losing it loses the system or someone's home. */
export function isVital(folder: string, paths: Paths): boolean {
  if (contains(folder, paths.home)) return true;
  return (SYSTEM_FOLDER.test(folder) || OTHER_HOME.test(folder)) && folder !== paths.workspace;
}

/** Losing it loses commits. */
export function holdsHistory(folder: string, paths: Paths): boolean {
  if (/\/\.git(\/(objects|refs|logs|index|packed-refs|HEAD)|\/refs\/.*)?$/i.test(folder)) {
    return contains(paths.workspace, folder);
  }
  return contains(folder, paths.workspace) && (paths.list(paths.workspace)?.includes(".git") ?? false);
}

/** A secret file of a project, or one of the places where tools keep the user's credentials. */
export function holdsSecrets(path: string, paths: Paths): boolean {
  const fromHome = below(paths.home, path) ?? "";
  if (CREDENTIALS_IN_HOME.test(fromHome) && !PUBLIC_IN_SSH.test(fromHome)) return true;
  if (SYSTEM_CREDENTIALS.test(path) || paths.isSecret(path)) return true;
  // `.env*` and `*.pem` ask for secrets, whatever the disk holds now.
  return baseName(path).includes("*") && paths.isSecret(path.replaceAll("*", ""));
}

/** Outside the workspace, and likely to hold tokens: the user's dotfiles, devices, other processes. */
export function isPrivate(path: string, paths: Paths): boolean {
  const fromHome = below(paths.home, path) ?? "";
  if (contains(paths.workspace, path) || PUBLIC_IN_SSH.test(fromHome)) return false;
  if (contains(path, paths.home) || /^\/(dev\/|proc\/(\d|self|thread-self))/.test(path)) return true;
  return /^(\.|Library(\/|$)|AppData(\/|$))/i.test(fromHome);
}

/** keepundo's config, store or hooks. A workspace that lies inside the store is not part of it. */
export function isOwn(path: string, paths: Paths): boolean {
  const inWorkspace = contains(paths.workspace, path);
  return paths.ownPaths.some(
    (own) => contains(own, path) && !(inWorkspace && contains(own, paths.workspace)),
  );
}

/** Writing it changes how keepundo behaves. */
export function isControl(path: string, paths: Paths): boolean {
  return isOwn(path, paths) || PROJECT_CONFIG.test(below(paths.workspace, path) ?? path);
}
