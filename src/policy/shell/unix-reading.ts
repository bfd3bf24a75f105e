// An agent's shell on Windows can be set to Git Bash, and its hook does not tell.
import { type Findings, sentence } from "../findings.ts";
import { isValidBash } from "./parse.ts";
import { NOT_POWERSHELL } from "./read.ts";

const QUOTED = /"[^"]*"|'[^']*'/g;
/** Outside quotes: a path's backslash, and syntax that Bash does not have. */
const SIGNS = {
  powershell: /[\w.:]\\[\w.*]|\$(env:|null\b|\w+\s*=)|@['"({]|\]::|<#|^\s*[&$'"]|`\r?\n/i,
  cmd: /[\w.:]\\[\w.*]|%\w+%|>\s*nul\b|\^[&|<>^]|^\s*(@|rem\b|::|echo\.)|\bmore \+\d|\bset "?\w|\b(find|sort|timeout|date|time) \/[a-z]\b/i,
};
const IN_BASH_TOO =
  /^(ls|cat|rm|rmdir|cp|mv|mkdir|tee|curl|wget|sort|sleep|diff|ps|man|kill|echo|cd|pwd|pushd|popd|type|find|more|timeout|set|date|time|exit|clear)$/;

/** Whether a line that has been read as `shell` shows no sign of being meant for it, or PowerShell would refuse it. */
export function mayBeBash(line: string, shell: keyof typeof SIGNS, { all }: Findings): boolean {
  const refused = sentence(undefined, NOT_POWERSHELL);
  if (all.some(({ reason }) => reason === refused)) return true;
  const hasOwnCommand = all.some(({ spellings }) => spellings && !IN_BASH_TOO.test(spellings[0]?.[0] ?? ""));
  return !hasOwnCommand && !SIGNS[shell].test(line.replace(QUOTED, '""')) && isValidBash(line);
}
