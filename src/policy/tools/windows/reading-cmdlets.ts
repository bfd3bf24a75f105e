// Cmdlets that list, read and search files, or work with paths.
import { baseName } from "../../paths.ts";
import { objectsIn, outputOf, someOf } from "../../shell/objects.ts";
import { looksSecret } from "../../shell/variables.ts";
import { EVERY_FILE, isKnown, PLAIN_VALUE, UNKNOWN } from "../../words.ts";
import { type BuiltinCall, type Builtins, builtins, isFolder } from "./builtin.ts";
import {
  cmdlet,
  type CmdletAct,
  filesOf,
  isExcluded,
  LITERAL,
  namedIn,
  pathsOf,
  patternsOf,
  SELECTING,
} from "./cmdlet.ts";
import type { Bound } from "./parameters.ts";

const shows: CmdletAct = (given, call) => void call.actAs(["cat", "--", ...filesOf(given, call)]);
const showsIfNamed: CmdletAct = (given, call) =>
  given.values("Path LiteralPath").length > 0 || filesPiped(call).length > 0 ? shows(given, call) : undefined;

export const READING_CMDLETS: Builtins = builtins({
  "Get-ChildItem": cmdlet(
    {
      positional: "Path Filter",
      valued: `${LITERAL} Include Exclude Depth`,
      switches: "Recurse|s|r Force Name",
      added: {
        positional: "",
        valued: "Attributes",
        switches: "FollowSymlink Directory|ad File|af Hidden|ah|h ReadOnly|ar System|as",
      },
    },
    children,
  ),
  "Get-Item": cmdlet({ positional: "Path", valued: SELECTING, switches: "Force" }, items),
  "Get-ItemProperty Get-ItemPropertyValue": cmdlet({ positional: "Path Name", valued: SELECTING }, items),
  "Test-Path Get-Acl Get-FileHash Get-AuthenticodeSignature": (call) => {
    const shares = call.args.words.filter((word) => word.startsWith("\\\\"));
    pathsOf(shares, call);
  },
  "Get-Content": cmdlet(
    {
      positional: "Path",
      valued: `${SELECTING} ReadCount TotalCount|First|Head Tail|Last Delimiter Encoding`,
      switches: "Force Wait Raw AsByteStream",
    },
    shows,
  ),
  "Import-Csv": cmdlet(
    { positional: "Path Delimiter", valued: `${LITERAL} Header Encoding`, switches: "UseCulture" },
    shows,
  ),
  "Import-PowerShellDataFile": cmdlet({ positional: "Path", valued: LITERAL }, shows),
  "Format-Hex": cmdlet(
    { positional: "Path", valued: `${LITERAL} Encoding Count Offset`, switches: "Raw" },
    showsIfNamed,
  ),
  "Select-Xml": cmdlet({ positional: "XPath Path", valued: `${LITERAL} Content Namespace` }, showsIfNamed),
  "Select-String": cmdlet(
    {
      positional: "Pattern Path",
      valued: `${LITERAL} Include Exclude Encoding Context Culture InputObject`,
      switches: "Raw SimpleMatch CaseSensitive Quiet List NoEmphasis NotMatch AllMatches",
    },
    search,
  ),
  "Set-Location Push-Location": cmdlet(
    { positional: "Path", valued: `${LITERAL} StackName`, switches: "PassThru" },
    (given, call) => {
      const named = namedIn(given, call);
      const [folder = UNKNOWN] = pathsOf(named, call);
      return call.actAs(named.length > 0 ? ["cd", "--", named.length > 1 ? UNKNOWN : folder] : ["cd"]);
    },
  ),
  "Pop-Location": (call) => (call.actAs(["popd"]), ""),
  "Get-Location": (call) => call.cwd(),
  "Resolve-Path": cmdlet(
    { positional: "Path", valued: `${LITERAL} RelativeBasePath`, switches: "Relative Force" },
    resolved,
  ),
  "Convert-Path": cmdlet({ positional: "Path", valued: LITERAL }, resolved),
  "Join-Path": cmdlet(
    { positional: "Path|PSPath ChildPath AdditionalChildPath", switches: "Resolve" },
    (given, call) => {
      const names = given.values("ChildPath AdditionalChildPath");
      return outputOf(namedIn(given, call).map((path) => [path, ...names].join("/")));
    },
  ),
  "Split-Path": cmdlet(
    {
      positional: "Path",
      valued: LITERAL,
      switches: "Qualifier NoQualifier Parent Leaf LeafBase Extension Resolve IsAbsolute",
    },
    (given, call) => {
      const [path = UNKNOWN, ...more] = namedIn(given, call).map((each) => each.replaceAll("\\", "/"));
      const isPlain = more.length === 0 && isKnown(path) && !path.includes("*");
      const options = call.words.filter((word) => /^-(?!p|li)/i.test(word));
      if (isPlain && options.length === 0) return path.split("/").slice(0, -1).join("/");
      return isPlain && given.has("Leaf") ? baseName(path) : UNKNOWN;
    },
  ),
});

/** `Env:PATH` is no secret. */
function withoutPlainVariables(words: string[]): string[] {
  return words.filter((word) => !/^env:[/\\]?\w+$/i.test(word) || looksSecret(word.replace(/^env:\W?/i, "")));
}

function items(given: Bound, call: BuiltinCall): string {
  return outputOf(pathsOf(withoutPlainVariables(namedIn(given, call)), call)) || UNKNOWN;
}

function resolved(given: Bound, call: BuiltinCall): string {
  return outputOf(pathsOf(namedIn(given, call), call).map((path) => call.paths.absolute(path, call.cwd())));
}

function children(given: Bound, call: BuiltinCall): string {
  const named = namedIn(given, call);
  const roots = named.length > 0 ? pathsOf(withoutPlainVariables(named), call) : ["."];
  call.actAs(["ls", "--", ...roots]);
  const listing = roots.flatMap((root) => listed(root, given, call));
  const leavesOut = given.has("Exclude") || given.has("Attributes");
  return outputOf(leavesOut ? listing.flatMap((path) => remaining(path, given, call)) : listing) || UNKNOWN;
}

function listed(root: string, given: Bound, call: BuiltinCall): string[] {
  const isDeep = given.has("Recurse") || given.has("Depth");
  const name = baseName(root);
  const isPattern = /[*?]/.test(name);
  const folder = (isPattern ? root.slice(0, root.lastIndexOf(name)) || "." : root).replace(/\/$/, "");
  const limits = patternsOf(given);
  const patterns = limits.length === 0 && isPattern && !/^\*(\.\*)?$/.test(name) ? [name] : limits;
  if (patterns.length > 0) return patterns.map((each) => `${folder}/${isDeep ? `${UNKNOWN}/` : ""}${each}`);
  if (!isPattern && isKnown(root) && !isFolder(call, root)) return [root];
  if (given.has("Force") || given.has("Hidden"))
    return isDeep ? [`${folder}/${EVERY_FILE}`] : [`${folder}/*`, `${folder}/.*`];
  return isDeep ? [`${folder}/*`, `${folder}/${UNKNOWN}`] : [`${folder}/*`];
}

/** To leave out a few names is still to list `.git`. */
function remaining(path: string, given: Bound, { paths, cwd }: BuiltinCall): string[] {
  const hidden = path.endsWith("/.*") ? paths.matches(path, cwd()) : [];
  return [...someOf([path]), ...hidden.filter((file) => !isExcluded(given, file))];
}

/** The objects in the pipe that may be files. The others are text. */
function filesPiped({ input = "" }: BuiltinCall): string[] {
  return objectsIn(input).filter((object) => object !== UNKNOWN && !object.startsWith(PLAIN_VALUE));
}

function search(given: Bound, call: BuiltinCall): string {
  const objects = filesPiped({
    ...call,
    input: outputOf([call.input ?? "", ...given.values("InputObject")]),
  });
  const hasFiles = given.values("Path LiteralPath").length + objects.length > 0;
  const files = hasFiles ? filesOf(given, { ...call, input: outputOf(objects) }) : [];
  const options = [...(given.has("Quiet") ? ["-q"] : []), "-e", given.values("Pattern").join("|")];
  for (const file of files) {
    const [folder = "", rest] = file.replace(EVERY_FILE, UNKNOWN).split(`/${UNKNOWN}`);
    const only = rest?.includes("/") ? [`--include=${baseName(rest)}`] : [];
    const isListing = rest !== undefined && isKnown(folder);
    call.actAs(
      isListing ? ["grep", "-r", ...only, ...options, "--", folder] : ["grep", ...options, "--", file],
    );
  }
  return UNKNOWN;
}
