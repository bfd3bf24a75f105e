// Cmdlets that pass objects on, report on the machine, or run something.
import { isHarmlessMember, isProgramPath } from "../../powershell/members.ts";
import { itemsOf, objectsIn, outputOf, someOf } from "../../shell/objects.ts";
import { wordsWithVariables } from "../../cmd/words.ts";
import { textOf } from "../../shell/tree.ts";
import { ask, blocked, reveals } from "../../verdict.ts";
import { ANY_WORDS, FROM_BLOCK, PLAIN_VALUE, UNKNOWN } from "../../words.ts";
import { programNamed } from "../rule.ts";
import {
  type Act,
  type BuiltinCall,
  type Builtins,
  builtins,
  concludes,
  ONLY_REPORTS,
  pathOf,
  PRINTS_NOTHING,
} from "./builtin.ts";
import { cmdlet, piped } from "./cmdlet.ts";
import { where } from "./where.ts";

const TAKES_COUNT = /^-([fls]|ind)[a-z]*$/i;
const passesSome: Act = ({ input = UNKNOWN }) => outputOf(someOf(objectsIn(input)));
const valuesIn = ({ words }: BuiltinCall) => words.filter((word) => !word.startsWith("-"));

export const OTHER_CMDLETS: Builtins = builtins({
  "Where-Object": where,
  "Group-Object Get-Unique Get-Random": passesSome,
  "Select-Object"(call) {
    const isFilter = call.words.some((word) => /^-[fls]/i.test(word)) || call.words.length === 0;
    const objects = objectsIn((isFilter ? passesSome(call) : selected(call)) ?? UNKNOWN);
    // A calculated property may be called `Path`, and name any file.
    const mayCalculate = call.words.some(
      (word, at) => word.includes(ANY_WORDS) && !TAKES_COUNT.test(call.words[at - 1] ?? ""),
    );
    return outputOf(mayCalculate ? [...objects, ANY_WORDS] : objects);
  },
  "Sort-Object": ({ input }) => input,
  "ForEach-Object": forEach,
  "Write-Output": (call) => outputOf([...objectsIn(call.input ?? ""), ...valuesIn(call).flatMap(itemsOf)]),
  [`Write-Host Write-Verbose Write-Warning Write-Error Write-Debug Write-Information Write-Progress
    Out-Null Out-Host Out-Default Clear-Host Start-Sleep Set-StrictMode`]: PRINTS_NOTHING,
  [`Format-Table Format-List Format-Wide Format-Custom Out-String Join-String Measure-Object Measure-Command
    Compare-Object Get-Member Test-Json New-Guid New-TimeSpan
    ConvertTo-Json ConvertFrom-Json ConvertTo-Csv ConvertFrom-Csv ConvertFrom-StringData ConvertTo-Xml
    Get-Date Get-TimeZone Get-Culture Get-UICulture Get-Host Get-Uptime Get-ComputerInfo Get-ExecutionPolicy
    Get-Alias Get-Module Get-Verb Get-Job Get-Error Get-PSProvider
    Get-Volume Get-Disk Get-Partition Get-NetTCPConnection Get-NetUDPEndpoint Get-NetIPAddress Get-NetAdapter`]:
    ONLY_REPORTS,
  "Get-Command": (call) => PLAIN_VALUE + programNamed(valuesIn(call).flatMap(itemsOf)),
  "Set-Alias New-Alias": cmdlet(
    { positional: "Name Value", valued: "Description Option Scope", switches: "Force PassThru" },
    (given, call) => {
      call.conclude(ask("changes what a name runs"));
      const [name = "", target = ""] = given.values("Name Value");
      if (/^[\w-]+$/.test(name) && /^[\w .:/\\-]+$/.test(target))
        call.evaluate(`function ${name} { & '${target}' @args }`);
    },
  ),
  "Get-PSDrive": ({ paths }) => paths.home.slice(0, paths.home.indexOf("/") + 1),
  "Get-Process Get-Service Get-Help help"({ words, conclude }) {
    if (words.some((word) => /^-(cn|comp|on|show)/i.test(word)))
      conclude(ask("reaches another machine or program"));
  },
  "Get-CimInstance Get-WmiObject"({ args, conclude }) {
    if (args.words.some((word) => /^-(cn|co|cims)|environment|product\b/i.test(word)))
      conclude(ask("may show secrets, or reach another machine"));
  },
  "Get-Variable Get-Clipboard Get-History": concludes(reveals("prints what may hold secrets")),
  "Invoke-Expression": cmdlet({ positional: "Command" }, (given, call) => {
    const script = given.has("Command") ? given.values("Command").join(" ") : piped(call).join("\n");
    return call.evaluate(script);
  }),
  "Start-Process": cmdlet(
    {
      positional: "FilePath|PSPath|Path ArgumentList|Args",
      valued: `WorkingDirectory Verb WindowStyle
        RedirectStandardError|RSE RedirectStandardInput|RSI RedirectStandardOutput|RSO`,
      switches: "NoNewWindow|nnw PassThru Wait",
    },
    (given, call) => {
      call.conclude(ask("runs a program apart from the shell"));
      for (const file of given.values("RedirectStandardOutput RedirectStandardError"))
        call.write(pathOf(call, file));
      for (const file of given.values("RedirectStandardInput")) call.actAs(["cat", "--", pathOf(call, file)]);
      // The arguments are joined with spaces, and the program takes them apart again.
      const args = wordsWithVariables(given.values("ArgumentList").join(" ")).map(textOf);
      const folder = given.values("WorkingDirectory").flatMap((word) => ["-C", pathOf(call, word)]);
      call.run([...(folder.length > 0 ? ["env", ...folder] : []), ...given.values("FilePath"), ...args]);
    },
  ),
  "Stop-Process": (call) => call.actAs(["kill", ...valuesIn(call).flatMap(itemsOf)]),
  "Format-Volume Clear-Disk Remove-Partition"({ words, conclude }) {
    const isTrial = words.some((word) => /^-whatif$/i.test(word));
    conclude(isTrial ? ask("works on disks") : blocked("wipes a disk"));
  },
});

/** With `-ExpandProperty FullName`, a file is still its path. */
function selected(call: BuiltinCall): string | void {
  const expands = call.words.some((word) => /^-exp/i.test(word));
  const isPath = valuesIn(call).some((word) => /^(fullname|path|pspath)$/i.test(itemsOf(word)[0] ?? ""));
  if (expands && valuesIn(call).flatMap(itemsOf).some(isProgramPath))
    return outputOf(piped(call).map((object) => `${PLAIN_VALUE}${UNKNOWN}/${object}`));
  return expands && !isPath && call.input !== `${UNKNOWN}\n` ? ANY_WORDS : call.input;
}

/** Its blocks have been followed already, when they were expanded. */
function forEach(call: BuiltinCall): string | void {
  const values = valuesIn(call);
  const [member = ""] = itemsOf(values[0] ?? "");
  if (values.some((word) => word.includes(FROM_BLOCK)))
    return outputOf(values.filter((word) => word.includes(FROM_BLOCK)).flatMap(itemsOf));
  if (/^(fullname|path)$/i.test(member)) return call.input;
  if (/^delete$/i.test(member)) call.actAs(["rm", "--", ...piped(call)]);
  else if (!isHarmlessMember(member)) call.conclude(ask("may call a method of each object"));
  return UNKNOWN;
}
