// The methods of .NET that a line may call. PowerShell's reader gives each call as a command.
import { itemsOf } from "../../shell/objects.ts";
import { ask } from "../../verdict.ts";
import { UNKNOWN } from "../../words.ts";
import { type Act, type Builtin, type BuiltinCall, builtins, ONLY_REPORTS, pathOf } from "./builtin.ts";

/** No static method of these can act. */
const PURE_TYPE =
  /^\[(math|string|char|u?int(32|64)?|long|double|convert|bitconverter|datetime|timespan|guid|version|uri|regex|text\.regularexpressions\.regex|text\.(utf8)?encoding)\]/;

/** Every argument up to `count` is a path. .NET starts from the folder in which the shell was started. */
function like(tool: string, count = 1): Act {
  return (call) => {
    const paths = call.words.slice(0, count).flatMap(itemsOf);
    call.actAs([tool, "--", ...paths.map((word) => call.paths.absolute(pathOf(call, word), call.paths.cwd))]);
  };
}

/** For the methods of a file that a cmdlet has found. */
function onFile(tool: string, count: number): Act {
  return (call) =>
    call.actAs([
      tool,
      "--",
      ...call.words
        .slice(0, count)
        .flatMap(itemsOf)
        .map((word) => pathOf(call, word)),
    ]);
}

const of = (type: string, names: string) => names.replace(/\w+/g, (name) => `[${type}]::${name}()`);

const METHODS = builtins({
  [of("IO.File", "ReadAllText ReadAllLines ReadAllBytes ReadLines OpenRead OpenText")]: like("cat"),
  [of("IO.File", "WriteAllText WriteAllLines WriteAllBytes AppendAllText AppendAllLines Create CreateText")]:
    like("tee"),
  "[IO.StreamWriter]::new()": like("tee"),
  "[IO.StreamReader]::new()": like("cat"),
  "[IO.File]::Delete() [IO.Directory]::Delete()": like("rm"),
  "[IO.File]::Move() [IO.Directory]::Move()": like("mv", 2),
  "[IO.File]::Copy()": like("cp", 2),
  "[IO.Directory]::CreateDirectory()": like("mkdir"),
  [of("IO.File", "Exists GetLastWriteTime GetAttributes")]: ONLY_REPORTS,
  [of("IO.Directory", "Exists GetFiles GetDirectories GetCurrentDirectory")]: ONLY_REPORTS,
  [of(
    "IO.Path",
    "GetFileName GetFileNameWithoutExtension GetExtension GetDirectoryName GetRelativePath GetTempPath",
  )]: ONLY_REPORTS,
  [of("Console", "WriteLine Write")]: ONLY_REPORTS,
  [of("IO.Path", "Combine Join GetFullPath")]: joined,
  "[Environment]::GetEnvironmentVariable()": ({
    args: {
      words: [name = UNKNOWN],
    },
    variable,
    conclude,
  }) =>
    /^\w+$/.test(name)
      ? variable(name.toUpperCase())
      : conclude(ask("prints a variable, which may be a secret")),
  "[Environment]::GetFolderPath()": ({ args, paths }) =>
    /^userprofile$/i.test(args.words[0] ?? "") ? paths.home : UNKNOWN,
  ".Delete()": onFile("rm", 1),
  ".MoveTo()": onFile("mv", 2),
  ".CopyTo()": onFile("cp", 2),
  ".Replace()"({ args, conclude }) {
    if (args.words[0] !== UNKNOWN) conclude(ask("may replace a file"));
  },
});

export function methodNamed(name: string): Builtin | undefined {
  return METHODS.get(name) ?? (PURE_TYPE.test(name) ? { name, act: ONLY_REPORTS } : undefined);
}

/** A path that has a root drops those in front of it. */
function joined({ args }: BuiltinCall): string {
  const start = args.words.findLastIndex((word) => /^([/\\]|[a-z]:)/i.test(word));
  return args.words.slice(Math.max(start, 0)).join("/");
}
