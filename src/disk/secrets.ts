import { nameOf } from "../history/path.ts";

const SECRET_NAMES = [
  /^\.env([._-].+)?$/,
  /\.env$/,
  /^\.(envrc|netrc|npmrc|pypirc|pgpass|git-credentials|dev\.vars)$/,
  /^id_(rsa|dsa|ecdsa|ed25519)(_sk)?$/,
  /\.(pem|key|p8|p12|pfx|ppk|jks|keystore)$/,
];
const SECRET_NAME = new RegExp(SECRET_NAMES.map(({ source }) => source).join("|"), "i");
const EXAMPLE =
  /(^|[._-])(examples?|samples?|templates?|tmpl|tpl|dist|defaults?|schema)([._-]|$)|\.(md|[cm]?[jt]s)$/i;

/** Whether a file's name marks it as a secret: `.env` and its variants but not its examples, keys, credential files. */
export function hasSecretName(path: string): boolean {
  const name = nameOf(path);
  return SECRET_NAME.test(name) && !(/env/i.test(name) && EXAMPLE.test(name));
}

/** A private key is a secret whatever it is called. */
export function isPrivateKey(bytes: Buffer): boolean {
  return bytes[0] === 0x2d && /^-----BEGIN [A-Z0-9 ]*PRIVATE KEY/.test(bytes.toString("latin1", 0, 64));
}
