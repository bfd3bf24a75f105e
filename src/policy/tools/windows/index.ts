// Finds what a name means to PowerShell or to cmd.
import type { Paths } from "../../paths.ts";
import { itemsOf } from "../../shell/objects.ts";
import { ask } from "../../verdict.ts";
import { splitOnSpace } from "../../words.ts";
import type { Builtin, Builtins } from "./builtin.ts";
import { CMD_BUILTINS, NAMESAKES } from "./cmd.ts";
import { methodNamed } from "./methods.ts";
import { OTHER_CMDLETS } from "./other-cmdlets.ts";
import { bind } from "./parameters.ts";
import { READING_CMDLETS } from "./reading-cmdlets.ts";
import { WRITING_CMDLETS } from "./writing-cmdlets.ts";

export type { Builtin } from "./builtin.ts";

export const CMDLETS: Builtins = new Map([...READING_CMDLETS, ...WRITING_CMDLETS, ...OTHER_CMDLETS]);

export const ALIASES: ReadonlyMap<string, string> = new Map(
  splitOnSpace(`Get-ChildItem=gci,dir,ls Get-Item=gi Get-ItemProperty=gp Get-ItemPropertyValue=gpv Get-Content=gc,type,cat
    Select-String=sls Import-Csv=ipcsv Format-Hex=fhx Set-Location=sl,cd,chdir Push-Location=pushd Pop-Location=popd
    Get-Location=gl,pwd Resolve-Path=rvpa Convert-Path=cvpa Remove-Item=ri,del,erase,rd,rm,rmdir Clear-Content=clc
    Copy-Item=cpi,copy,cp Move-Item=mi,move,mv Rename-Item=rni,ren New-Item=ni mkdir=md Set-Content=sc Add-Content=ac
    Tee-Object=tee Export-Csv=epcsv Invoke-WebRequest=iwr,curl,wget Invoke-RestMethod=irm Where-Object=where,?
    Group-Object=group Get-Unique=gu Select-Object=select Sort-Object=sort ForEach-Object=foreach,%
    Write-Output=echo,write Out-Host=oh Clear-Host=cls,clear Start-Sleep=sleep Format-Table=ft Format-List=fl
    Format-Wide=fw Format-Custom=fc Measure-Object=measure Compare-Object=compare,diff Get-Member=gm Get-Command=gcm
    Get-Alias=gal Get-Module=gmo Get-Job=gjb Get-PSDrive=gdr Get-Process=gps,ps Get-Service=gsv help=man
    Get-CimInstance=gcim Get-WmiObject=gwmi Get-Variable=gv Get-Clipboard=gcb Get-History=h,history,ghy
    Set-Alias=sal New-Alias=nal Invoke-Expression=iex Start-Process=saps,start Stop-Process=spps,kill`).flatMap(
    (entry) => {
      const [name = "", aliases = ""] = entry.toLowerCase().split("=");
      return aliases.split(",").map((alias) => [alias, name]);
    },
  ),
);

/** These are Unix tools too, and PowerShell leaves the names to them off Windows. */
const UNIX_TOOL = /^(ls|cat|rm|rmdir|cp|mv|mkdir|tee|curl|wget|sort|sleep|diff|ps|man|kill)$/;
const MODULE = /^microsoft\.powershell\.\w+\\/;
/** The parameters of every cmdlet that put something in a variable, such as `-OutVariable`. */
const SETS_VARIABLE = /^-([eiopw]v|(out|error|warning|information)v\w*|pi(p\w*)?)(:|$)/i;

export interface Readings {
  builtin?: Builtin | undefined;
  /** It is, or may also be, a program of that name. */
  mayBeProgram: boolean;
}

export function readingsOf(shell: "powershell" | "cmd", words: readonly string[], paths: Paths): Readings {
  const name = itemsOf(words[0] ?? "")
    .join(" ")
    .toLowerCase();
  const args = words.slice(1);
  const own = shell === "cmd" ? CMD_BUILTINS.get(name) : cmdletNamed(name);
  if (own && shell === "powershell" && UNIX_TOOL.test(name)) {
    // `rm -rf a` can only be meant for the tool.
    const isMisfit = own.parameters
      ? bind(args, own.parameters).isUnclear
      : args.some((word) => /^-\w$/.test(word));
    return { builtin: isMisfit ? undefined : checked(own), mayBeProgram: isMisfit || !paths.onWindows };
  }
  const isNamesake = (shell === "cmd" || paths.onWindows) && !args.some((word) => /^-\w/.test(word));
  const namesake = isNamesake ? NAMESAKES.get(name.replace(/\.(exe|com)$/, "")) : undefined;
  const builtin = (own && (shell === "cmd" ? own : checked(own))) ?? folderChange(name) ?? namesake;
  return { builtin, mayBeProgram: !builtin };
}

function cmdletNamed(name: string): Builtin | undefined {
  return name.endsWith("()") ? methodNamed(name) : CMDLETS.get(ALIASES.get(name) ?? name.replace(MODULE, ""));
}

function checked(cmdlet: Builtin): Builtin {
  return {
    ...cmdlet,
    act(call) {
      if (call.words.some((word) => SETS_VARIABLE.test(word))) call.report(ask("sets a variable"));
      return cmdlet.act(call);
    },
  };
}

/** `D:` is a command in both shells, and `cd..` and `cd\` are in PowerShell too. */
function folderChange(name: string): Builtin | undefined {
  const folder = /^[a-z]:$/.test(name) ? name : /^cd(\.\.|\\|~)$/.exec(name)?.[1];
  const cd = CMD_BUILTINS.get("cd");
  return folder && cd ? { name, act: (call) => cd.act({ ...call, words: [folder] }) } : undefined;
}
