// Cmdlets that create, change, move or delete files.
import { outputOf } from "../../shell/objects.ts";
import { blocked } from "../../verdict.ts";
import { UNKNOWN } from "../../words.ts";
import { beside, type BuiltinCall, type Builtins, builtins, pathOf } from "./builtin.ts";
import { cmdlet, type CmdletAct, filesOf, LITERAL, namedIn, pathsOf, SELECTING } from "./cmdlet.ts";
import type { Bound } from "./parameters.ts";

const HIVE = /^(HKLM|HKCU):[/\\]?((SOFTWARE|SYSTEM)[/\\]?)?\*?$/i;
const OVERWRITING = "Force Append NoClobber|NoOverwrite";

/** What comes through the pipe is the content, and names no file. */
const writes: CmdletAct = (given, call) => {
  const files = filesOf(given, { ...call, input: undefined });
  if (files.length > 0) call.actAs(["tee", "--", ...files]);
  return "";
};

export const WRITING_CMDLETS: Builtins = builtins({
  "Remove-Item": cmdlet(
    { positional: "Path", valued: SELECTING, switches: "Recurse Force" },
    (given, call) => {
      if (namedIn(given, call).some((word) => HIVE.test(word))) call.conclude(blocked("wipes the registry"));
      return call.actAs(["rm", ...recursion(given), "--", ...filesOf(given, call)]);
    },
  ),
  "Clear-Content": cmdlet({ positional: "Path", valued: SELECTING, switches: "Force" }, (given, call) =>
    call.actAs(["truncate", "--", ...filesOf(given, call)]),
  ),
  "Copy-Item": cmdlet(
    { positional: "Path Destination", valued: SELECTING, switches: "Container Force Recurse PassThru" },
    (given, call) =>
      call.actAs(["cp", ...recursion(given), "--", ...filesOf(given, call), target(given, call)]),
  ),
  "Move-Item": cmdlet(
    { positional: "Path Destination", valued: SELECTING, switches: "Force PassThru" },
    (given, call) => call.actAs(["mv", "--", ...filesOf(given, call), target(given, call)]),
  ),
  "Rename-Item": cmdlet(
    { positional: "Path NewName", valued: LITERAL, switches: "Force PassThru" },
    (given, call) => {
      const name = pathOf(call, given.values("NewName")[0] ?? UNKNOWN);
      for (const path of filesOf(given, call)) call.actAs(["mv", "--", path, beside(path, name)]);
    },
  ),
  "New-Item": cmdlet(
    { positional: "Path", valued: "Name ItemType|Type Value|Target", switches: "Force" },
    (given, call) => create(given, call, given.values("ItemType")[0] ?? "file"),
  ),
  mkdir: cmdlet({ positional: "Path", valued: "Name", switches: "Force" }, (given, call) =>
    create(given, call, "directory"),
  ),
  "Set-Content Add-Content": cmdlet(
    {
      positional: "Path Value",
      valued: `${SELECTING} Encoding`,
      switches: "PassThru Force NoNewline AsByteStream",
    },
    (given, call) => (given.has("Value") ? writesEach(given, call) : writes(given, call)),
  ),
  "Out-File": cmdlet(
    {
      positional: "FilePath|Path Encoding",
      valued: `${LITERAL} Width InputObject`,
      switches: `${OVERWRITING} NoNewline`,
    },
    writes,
  ),
  "Tee-Object": cmdlet(
    { positional: "FilePath|Path", valued: `${LITERAL} InputObject Encoding Variable`, switches: "Append" },
    (given, call) => {
      for (const name of given.values("Variable"))
        call.assign(name.toLowerCase(), call.input ?? UNKNOWN, false);
      if (!given.has("Variable")) writes(given, call);
      return call.input;
    },
  ),
  "Export-Csv": cmdlet(
    {
      positional: "Path Delimiter",
      valued: `${LITERAL} InputObject Encoding QuoteFields|QF UseQuotes|UQ`,
      switches: `${OVERWRITING} UseCulture IncludeTypeInformation|ITI NoTypeInformation|NTI NoHeader`,
    },
    writes,
  ),
  "Export-Clixml": cmdlet(
    {
      positional: "Path",
      valued: `${LITERAL} Depth InputObject Encoding`,
      switches: "Force NoClobber|NoOverwrite",
    },
    writes,
  ),
  "Expand-Archive": cmdlet(
    { positional: "Path DestinationPath", valued: "LiteralPath|PSPath", switches: "Force PassThru" },
    (given, call) => call.actAs(["unzip", "-o", ...filesOf(given, call), "-d", target(given, call)]),
  ),
  "Compress-Archive": cmdlet(
    {
      positional: "Path DestinationPath",
      valued: "LiteralPath|PSPath CompressionLevel",
      switches: "Update Force PassThru",
    },
    (given, call) => call.actAs(["zip", "-r", target(given, call), ...filesOf(given, call)]),
  ),
  "Invoke-WebRequest Invoke-RestMethod": cmdlet(
    {
      positional: "Uri",
      valued:
        "OutFile InFile Method Body Headers ContentType ConnectionTimeoutSeconds|TimeoutSec UserAgent MaximumRedirection",
      switches: "UseBasicParsing SkipCertificateCheck SkipHttpErrorCheck PassThru",
    },
    (given, call) => {
      const files = (option: string, name: string) =>
        given.values(name).flatMap((word) => [option, pathOf(call, word)]);
      return call.actAs([
        "curl",
        ...files("-o", "OutFile"),
        ...files("-T", "InFile"),
        ...given.values("Uri"),
      ]);
    },
  ),
});

/** With a `-Value`, the pipe may name the files. */
function writesEach(given: Bound, call: BuiltinCall): string {
  call.actAs(["tee", "--", ...filesOf(given, call)]);
  return "";
}

function recursion(given: Bound): string[] {
  return given.has("Recurse") ? ["-r"] : [];
}

function target(given: Bound, call: BuiltinCall): string {
  const named = given.values("Destination DestinationPath");
  return named.length === 0 ? "." : (pathsOf(named, call)[0] ?? UNKNOWN);
}

/** `type` may be cut short. */
function create(given: Bound, call: BuiltinCall, type: string): string {
  const [named, [name]] = [given.values("Path"), given.values("Name")];
  const folders = named.length > 0 ? named : [name === undefined ? UNKNOWN : "."];
  const paths = pathsOf(name === undefined ? folders : folders.map((folder) => `${folder}/${name}`), call);
  const isEmpty = !given.has("Value") && !given.has("Force") && call.input === undefined;
  if (/^[shj]/i.test(type)) {
    const source = pathOf(call, given.values("Value")[0] ?? UNKNOWN);
    for (const path of paths) call.actAs(["ln", "-s", "--", source, path]);
  } else call.actAs([/^[dc]/i.test(type) ? "mkdir" : isEmpty ? "touch" : "tee", "--", ...paths]);
  return outputOf(paths);
}
