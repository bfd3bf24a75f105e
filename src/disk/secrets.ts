import { nameOf } from "../history/path.ts";
import { namedSecretsIn, textOf } from "../store/secret-values.ts";

const SECRET_NAMES = [
  /^\.env([._-].+)?$/,
  /\.env$/,
  /^\.(envrc|netrc|npmrc|pypirc|pgpass|git-credentials|dev\.vars)$/,
  /^id_(rsa|dsa|ecdsa|ed25519)(_sk)?$/,
  /\.(pem|key|p8|p12|pfx|ppk|jks|keystore)$/,
];
const SECRET_NAME = new RegExp(SECRET_NAMES.map(({ source }) => source).join("|"), "i");
const EXAMPLE =
  /(^|[._-])(examples?|samples?|templates?|tmpl|tpl|dist|defaults?|schema)([._~-]|$)|\.(md|[cm]?[jt]s)$/i;

/** What editors and file managers put around the name of a copy: `#a#`, `a~`, `a.bak`, `.a.swp`, `a.~1~`, `a copy`. */
const COPY_NAME =
  /^#(.+)#$|^\.(.+)\.(?:sw[a-p]|un~|kate-swp)$|^(.+?)(?:\.~\d+~|~|\.(?:bak|backup|old|orig|save|tmp|crswap)(?:\.\d+)?|___jb_\w+___| copy(?: \d+)?| \(\d+\))$/i;

const SETTINGS_FILE =
  /^\.?[^.]+$|\.(json[5c]?|ya?ml|toml|ini|conf|cfg|config|properties|xml|plist|txt|local|tfvars|tfstate)$/i;
const TELLING_NAME =
  /(^|[._-])(secrets?|credentials?|creds|tokens?|passwords?|auth|(api[_-]?)?keys?|service[_-]?account\w*|tfvars|tfstate)([._-]|$)/i;

/**
 * Whether a file's name marks it as a secret: `.env` and its variants but not its examples, keys, credential files,
 * and an editor's copies of these.
 */
export function hasSecretName(path: string): boolean {
  const name = nameOf(path);
  if (SECRET_NAME.test(name) && !(/env/i.test(name) && EXAMPLE.test(name))) return true;
  const original = COPY_NAME.exec(name)?.slice(1).find(Boolean);
  // Vim adds no second dot to the swap file of `.npmrc`.
  return (
    original !== undefined &&
    (hasSecretName(original) || (name.endsWith(".swp") && hasSecretName(`.${original}`)))
  );
}

/** Whether a file is meant to be copied and filled in. */
export function isExample(path: string): boolean {
  return EXAMPLE.test(nameOf(path));
}

/** Whether a name is that of a settings file for secrets, such as `secrets.json`. */
export function isCalledSecrets(name: string): boolean {
  return /^\.?(secrets?|credentials?)(\.|$)/i.test(name) && SETTINGS_FILE.test(name) && !isExample(name);
}

/** Signs of a secret that are too weak alone, and enough for a file that git ignores: its name, or what it sets. */
export function looksSecret(path: string, bytes: Buffer): boolean {
  const name = nameOf(path);
  if (/^\.?(secrets?|credentials?)\.(?!md$)\w+$/i.test(name)) return true;
  if (!SETTINGS_FILE.test(name) || isExample(name)) return false;
  return TELLING_NAME.test(name) || namedSecretsIn(textOf(bytes)).length > 0;
}

/** A private key is a secret whatever it is called. */
export function isPrivateKey(bytes: Buffer): boolean {
  return bytes[0] === 0x2d && /^-----BEGIN [A-Z0-9 ]*PRIVATE KEY/.test(bytes.toString("latin1", 0, 64));
}
