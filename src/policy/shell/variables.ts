// What the name of a variable tells.

const HARMLESS =
  /^(LC_\w+|LANG|LANGUAGE|TZ|TERM|COLUMNS|LINES|CI|NO_COLOR|FORCE_COLOR|CLICOLOR(_FORCE)?|NODE_ENV|GIT_(TERMINAL_PROMPT|OPTIONAL_LOCKS|LITERAL_PATHSPECS))$/;
const PAGER = /^(GIT_|GH_|MAN|SYSTEMD_)?PAGER$/;
const STEERING =
  /PATH$|PAGER$|^(path|cdpath|IFS|HOME|PWD|OLDPWD|ENV|SHELL|SHELLOPTS|EDITOR|VISUAL|PS4|PROMPT_COMMAND|GLOBIGNORE|EXECIGNORE|ZDOTDIR|TMPDIR|RANDOM|SRANDOM|OPTIND|HISTCMD|(BASH|LD_|DYLD_|GIT_|LESS|XDG_|NODE_|PYTHON|PERL|RIPGREP_|KEEPUNDO_|DOCKER_|KUBE|TAR_)\w*)$/;
const SECRET =
  /SECRET|TOKEN|PASSW|PASSPHRASE|CREDENTIAL|(^|_)(API)?(KEY|PASS|PAT|AUTH|DSN)($|_)|(DATABASE|DB|REDIS|MONGO\w*)_UR[LI]/i;

/** Any program may read any variable, so only those on a short list are harmless to pass on. */
export function isHarmlessExport(name: string, value: string): boolean {
  if (PAGER.test(name)) return value === "" || value === "cat";
  return name === "IFS" ? value === "" : HARMLESS.test(name);
}

/** The shell heeds it, or it is likely to be exported already, so that even a plain assignment counts. */
export function steersPrograms(name: string): boolean {
  const isPlainName = /^\w+$/.test(name); // Bash evaluates the subscript in `a[$(…)]`.
  return !isPlainName || STEERING.test(name);
}

export function looksSecret(name: string): boolean {
  return SECRET.test(name);
}
