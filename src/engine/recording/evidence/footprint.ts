// Works out from a command line what it is known to write. The policy's shell reader takes the line apart.
import { dirname, resolve } from "node:path";
import { classify, type Context, type Shell } from "../../../policy/index.ts";
import { parseArguments } from "../../../policy/shell/arguments.ts";
import { BUILTINS } from "../../../policy/tools/builtins.ts";
import { FILES } from "../../../policy/tools/files.ts";
import { FIND } from "../../../policy/tools/find.ts";
import { STREAM_EDITORS } from "../../../policy/tools/stream-editors.ts";
import { TEXT } from "../../../policy/tools/text.ts";
import { WRAPPERS } from "../../../policy/tools/wrappers.ts";
import { isKnown, programName } from "../../../policy/words.ts";
import { shellWord } from "../../../shell-word.ts";
import { type Successors, successorsOf, type Unpacking, unpackingOf } from "./archives.ts";
import { namesIn, replacedBy, writtenBy } from "./code.ts";
import { gitHooks, managedHooks } from "./hooks.ts";
import {
  anyOf,
  BACKDATED,
  CACHES_AND_LOGS,
  type Claim,
  compiledBeside,
  namedAfter,
  NEW_PATCHES,
  REMOVED,
  substitutedBy,
} from "./outputs.ts";
import { type ScriptCommand, type Read, type Script, scriptsOf } from "./scripts.ts";
import { Targets, withoutPattern } from "./targets.ts";
import { outputsInSettings, toldOutputs } from "./told-outputs.ts";
import { guessedWrites, type Role, roleOfCommand, roleOfName } from "./tools.ts";

/** The project as a call found it. */
export interface ProjectAtCall {
  context: Context;
  read: Read;
  /** Whether a path of the workspace was there. */
  existed: (path: string) => boolean;
}

export interface CallInput {
  command?: string | undefined;
  shell?: Shell | undefined;
  /** The texts in the input of a tool that runs no command. */
  names?: string[] | undefined;
}

const MAX_DEPTH = 8;
const MAX_LINES = 200;
/** The shell reader lists all that these write, and what they start. */
const PLAIN_TOOLS = [BUILTINS, FILES, FIND, STREAM_EDITORS, TEXT, WRAPPERS];
const STARTS_ANOTHER =
  /^(npx|pnpx|bunx|uvx|(p?npm|yarn|bun|bundle|mise) (exec|x|dlx)|(uv|poetry|pipenv|pdm) run)( |$)/;
const SHELLS = /^((ba|da|z)?sh|source|\.)$/;
const INTERPRETERS = /^(node|tsx|ts-node|python[\d.]*|ruby|perl|php)$/;
const EDITORS = /^(n?vim?|ex|emacs|nano)$/;
/** These write no working file, or only as git's own traces and their arguments tell. */
const TOLD_BY_GIT =
  /^(add|commit|push|fetch|tag|branch|remote|config|stash|switch|checkout|restore|reset|merge|pull|rebase|cherry-pick|revert|rm|mv|clean)$/;
/** How a shell script finds the folder that it lies in. */
const OWN_FOLDER = /\$\(dirname (?:-- )?"?\$(?:0|\{0\}|\{BASH_SOURCE(?:\[0\])?\})"?\)/g;
const SETTINGS_OPTIONS = "-c --config --ignore-path --ext --rulesdir";

/** What one tool call is known to write. */
export class Footprint {
  readonly targets: Targets;
  /** Some part of it may write files that cannot be told beforehand. */
  isOpenEnded = false;
  /** The absolute paths that it plainly writes or erases, but for those that a test or a build cleans up for itself. */
  readonly destroys: Map<string, "written" | "erased"> = new Map();
  /**
   * The absolute paths that it names and may destroy. A "file" is given to a program that may write it, as in
   * `sqlite3 dev.db`. A "tree" is named in a line that writes to paths which cannot be told, as in `ls data | xargs rm`.
   */
  readonly mayDestroy: Map<string, "file" | "tree"> = new Map();
  readonly unpackings: Unpacking[] = [];
  readonly successors: Successors[] = [];
  /** Some part of it is a test, build, server or check. */
  hasSparingPart = false;
  readonly #programs = new Set<string>();
  readonly #walked = new Set<string>();
  readonly #project: ProjectAtCall;

  constructor(project: ProjectAtCall, cwd: string, { command, shell, names = [] }: CallInput) {
    this.#project = project;
    this.targets = new Targets(project.context, project.existed);
    if (command === undefined) this.isOpenEnded = true;
    else this.#line(command, cwd, undefined, 0, shell);
    for (const name of names) this.targets.addNamed(name, cwd);
  }

  /** It runs tests, a build or a server, and whatever else it writes is known. */
  get sparesSources(): boolean {
    return this.hasSparingPart && !this.isOpenEnded;
  }

  get runsGit(): boolean {
    return this.#programs.has("git");
  }

  get runsEditor(): boolean {
    return [...this.#programs].some((program) => EDITORS.test(program));
  }

  /** `outer` is the role of the script that the line is part of. It holds for the programs that are not known. */
  #line(line: string, cwd: string, outer: Role | undefined, depth: number, shell?: Shell): void {
    const key = `${cwd}\0${line}`;
    if (this.#walked.has(key)) return;
    if (depth > MAX_DEPTH || this.#walked.size > MAX_LINES) return this.#unknown(outer);
    this.#walked.add(key);
    const { findings, writes, erases, edits, overLimit } = classify(
      line,
      { ...this.#project.context, cwd },
      shell,
    );
    if (overLimit) this.#unknown(outer);
    const erased = new Set(erases);
    const edited = new Set(edits);
    for (const path of writes)
      if (edited.has(path)) this.targets.addWritten(path, erased.has(path));
      else this.targets.addTouched(path);
    const untold = writes.filter((path) => this.targets.isUntold(path));
    // To delete files that cannot be told is not to edit any.
    if (untold.some((path) => !erased.has(path))) this.#unknown(outer);
    if (untold.length > 0 && outer?.inPlace) this.targets.addKindWithin(outer.writes, [], cwd);
    if (!outer?.sparesSources) {
      for (const path of writes) if (!this.destroys.has(path)) this.destroys.set(path, "written");
      for (const path of erases) this.destroys.set(path, "erased");
      if (untold.some((path) => /(^|\/)…\/?$/.test(path)))
        for (const { words, cwd: folder = cwd } of findings) this.#mayDestroy(words.slice(1), folder, "tree");
    }
    let codeRunsIn: string | undefined;
    for (const { words, mayWrite, cwd: folder = cwd } of findings) {
      const [first, ...args] = words;
      if (first === undefined || !mayWrite || /^\w+=/.test(first)) continue;
      const command = {
        program: programName(first).replace(/(?<=.)@.*/, ""),
        args,
        cwd: isKnown(folder) ? folder : cwd,
      };
      this.#command(command, first, outer, depth);
      if (depth === 0 && hasInlineCode(command)) codeRunsIn = command.cwd;
    }
    // Code that is part of the line names its files in strings.
    if (codeRunsIn) for (const word of namesIn(line)) this.targets.addNamed(word, codeRunsIn);
    if (codeRunsIn) this.targets.addKindWithin(replacedBy(line), [], codeRunsIn);
    if (this.#programs.has("patch") || line.includes("git apply")) this.#patches(line, cwd, depth);
  }

  /** `typed` is the program as the line has it, which may be the path of a script. */
  #command(command: ScriptCommand, typed: string, outer: Role | undefined, depth: number): void {
    const { program, args, cwd } = command;
    const { read } = this.#project;
    this.#programs.add(program);
    // All that is in a folder which the line makes and enters is the line's.
    this.targets.addNamed(".", cwd);
    if (STARTS_ANOTHER.test(`${program} ${args[0]}`)) return;
    if (program === "git") return this.#git(command, outer, depth);
    const [operand = ""] = parseArguments(args, { stops: true, valued: "-r --require --import" }).operands;
    if (SHELLS.test(program) && !args.some((word) => /^-\w*c$/.test(word)) && operand)
      return this.#scriptFile(
        { ...command, args: args.slice(args.indexOf(operand) + 1) },
        operand,
        outer,
        depth,
      );
    if (/^(g?sed|perl)$/.test(program) && !args.every(isKnown))
      for (const word of args.filter((each) => /^s\W/.test(each))) this.targets.addKind(substitutedBy(word));
    if (program === "mkdir") for (const word of args) this.targets.addFolder(word, cwd);
    if (/^(cp|rsync)$/.test(program)) this.targets.addCopies(parseArguments(args, {}).operands, cwd);
    this.#repacks(command, outer);
    if (PLAIN_TOOLS.some((tools) => tools.has(program))) return;

    const role = roleOfCommand(program, args);
    const scripts = scriptsOf(command, read) ?? managedHooks(command, read);
    if (role) this.#role(role, command, outer);
    for (const script of scripts ?? []) this.#script(script, outer, depth);
    if (role || scripts?.length) return;
    if (INTERPRETERS.test(program) && operand && !hasInlineCode(command)) {
      const inner = { program: programName(operand), args: args.slice(args.indexOf(operand) + 1), cwd };
      const known = roleOfCommand(inner.program, inner.args);
      const file = args[args.indexOf(operand) - 1] === "-m" ? `${operand.replaceAll(".", "/")}.py` : operand;
      return known ? this.#role(known, inner, outer) : this.#scriptFile(inner, file, outer, depth);
    }
    if (/[/\\]|\.(bat|cmd)$/i.test(typed))
      return this.#scriptFile(command, typed.replaceAll("\\", "/"), outer, depth);
    this.#unlisted(command, outer);
  }

  #script({ name, cwd, lines }: Script, outer: Role | undefined, depth: number, shell?: Shell): void {
    const named = roleOfName(name);
    const role =
      named && outer?.sparesSources ? { ...named, sparesSources: true as const } : (named ?? outer);
    if (lines.length === 0 && name) this.#unlisted({ program: "", args: [], cwd }, role);
    // A build's own steps, such as `cp`, say nothing of what it is.
    this.hasSparingPart ||= role?.sparesSources === true;
    for (const line of lines) this.#line(line, cwd, role, depth + 1, shell);
  }

  /** A shell script is read through. A program in another language is searched for the files that it plainly writes. */
  #scriptFile(command: ScriptCommand, path: string, outer: Role | undefined, depth: number): void {
    const { cwd, args } = command;
    const [name, text] = [programName(path), this.#project.read(resolve(cwd, path))];
    if (
      text &&
      (name.endsWith(".sh") || SHELLS.test(command.program) || /^#!.*\b(ba|da|z)?sh\b/.test(text))
    ) {
      const script = text.replace(OWN_FOLDER, () => dirname(resolve(cwd, path)));
      const line = ["sh", "-c", script, path, ...args].map(shellWord).join(" ");
      return this.#script({ name, cwd, lines: [line] }, outer, depth);
    }
    const shell = /\.ps1$/i.test(path) ? "powershell" : /\.(bat|cmd)$/i.test(path) ? "cmd" : undefined;
    if (text && shell) {
      const script = withOwnFolder(text, shell, dirname(resolve(cwd, path)));
      return this.#script({ name, cwd, lines: [script] }, outer, depth, shell);
    }
    const role = outer?.sparesSources ? outer : (roleOfName(name) ?? outer);
    this.#unlisted(command, role);
    if (!role?.sparesSources) this.targets.addKind(replacedBy(text));
    // It is searched only when nothing else has settled a change.
    let writes: Claim | undefined;
    if (text) this.targets.addKind((file) => (writes ??= this.#searched(text, cwd))(file));
  }

  /** The shell reader finds the commands that a program starts. At depth 1 it does not take the program for part of the line. */
  #searched(program: string, cwd: string): Claim {
    const inner = new Footprint(this.#project, cwd, { command: "" });
    inner.#line(`node <<< ${shellWord(program)}`, cwd, undefined, 1);
    return anyOf(writtenBy(program), (file) => inner.targets.has(file));
  }

  #git(command: ScriptCommand, outer: Role | undefined, depth: number): void {
    const [subcommand = "", ...args] = parseArguments(command.args, {
      stops: true,
      valued: "-C -c",
    }).operands;
    const { operands } = parseArguments(args, { valued: "-b -B" });
    if (!TOLD_BY_GIT.test(subcommand)) this.#unlisted({ ...command, args }, outer?.sparesSources && outer);
    if (subcommand === "format-patch") this.targets.addKind(NEW_PATCHES);
    if (subcommand === "mv") this.targets.addCopies(operands, command.cwd);
    if (subcommand === "clean") this.targets.addKindWithin(REMOVED, operands, command.cwd);
    if (subcommand === "checkout") for (const word of operands) this.targets.addNamed(word, command.cwd);
    if (args.includes("--no-verify")) return;
    for (const script of gitHooks(subcommand, command.cwd, this.#project.read))
      this.#script(script, outer, depth);
  }

  #patches(line: string, cwd: string, depth: number): void {
    for (const file of line.match(/[\w./-]{1,200}\.(patch|diff)\b/g) ?? []) {
      const headers = this.#project.read(resolve(cwd, file)).match(/^(\+\+\+|---) .*/gm) ?? [];
      this.#line(`patch <<< ${shellWord(headers.join("\n"))}`, cwd, undefined, depth + 1);
    }
  }

  /** A program that no table knows does what the script around it is named for, or else anything. */
  #unlisted(command: ScriptCommand, role: Role | undefined): void {
    if (role) return this.#role(role, command, role);
    this.isOpenEnded = true;
    for (const word of command.args) this.targets.addNamed(word, command.cwd);
    this.#outputs(command);
    if (command.program === "git") return;
    const { operands } = parseArguments(command.args, {});
    this.#mayDestroy(command.args, command.cwd, "file");
    // The last word is what the command is about. Those before it are mostly subcommands.
    this.targets.addNamesakes(operands.slice(-1));
    this.targets.addScaffolded(command.args);
    this.targets.addKindWithin(guessedWrites(command.program, command.args), operands, command.cwd);
  }

  /** A pattern stands for the folder that it starts in. */
  #mayDestroy(words: readonly string[], cwd: string, reach: "file" | "tree"): void {
    for (const word of isKnown(cwd) ? words : []) {
      const path = withoutPattern(word);
      if (path === "" || path.startsWith("-")) continue;
      const absolute = resolve(cwd, path);
      if (this.mayDestroy.get(absolute) !== "tree") this.mayDestroy.set(absolute, reach);
    }
  }

  #unknown(outer: Role | undefined): void {
    this.isOpenEnded ||= !outer?.sparesSources;
  }

  #role(role: Role, command: ScriptCommand, outer: Role | undefined): void {
    const { program, args, cwd } = command;
    const { operands } = parseArguments(args, { valued: SETTINGS_OPTIONS });
    if (role.sparesSources) this.hasSparingPart = true;
    else {
      this.#unknown(outer);
      for (const word of operands) this.targets.addNamed(word, cwd);
      this.targets.addNamesakes([program]);
      this.targets.addScaffolded(args);
      this.#mayDestroy(operands, cwd, "file");
    }
    if (role.inPlace) this.targets.addKindWithin(role.writes, operands, cwd);
    else this.targets.addKind(role.writes);
    if (role.setsUp) this.targets.addKind(namedAfter(program));
    this.targets.addKind(CACHES_AND_LOGS);
    for (const word of outputsInSettings(command, this.#project.read))
      this.targets.addOutputUnlessFolder(word, cwd);
    if (role.sparesSources) this.targets.addNewPaths(args, cwd);
    if (program === "tsc") this.targets.addKind(compiledBeside(this.#project.existed));
    this.#outputs(command);
  }

  #outputs(command: ScriptCommand): void {
    for (const word of toldOutputs(command, this.#project.read)) this.targets.addOutput(word, command.cwd);
  }

  /** What a tool that unpacks, compresses or moves makes of the files. */
  #repacks(command: ScriptCommand, outer: Role | undefined): void {
    const [unpacking, successors] = [unpackingOf(command), successorsOf(command)];
    if (successors) this.successors.push(successors);
    if (!unpacking) return;
    this.targets.addOutputUnlessFolder(".", unpacking.into);
    this.targets.addKindWithin(BACKDATED, [], unpacking.into);
    if (!outer?.sparesSources) this.unpackings.push(unpacking);
  }
}

/** Tells a script of PowerShell or cmd the folder that it lies in. */
function withOwnFolder(script: string, shell: Shell, folder: string): string {
  if (shell === "cmd") return script.replace(/%~dp0/gi, () => `${folder}/`);
  return `$PSScriptRoot = '${folder.replaceAll("'", "''")}'\n${script}`;
}

/** As in `python -c CODE`, `perl -pi -e CODE` and `node - <<END`. Options after a script's name are the script's. */
function hasInlineCode({ program, args }: ScriptCommand): boolean {
  const { options, operands } = parseArguments(args, { stops: true, valued: "-r --require --import -m" });
  const readsInput = operands[0] === "-" || args.length === 0;
  return INTERPRETERS.test(program) && (readsInput || options.some((name) => /^(-[cep]|--eval)$/.test(name)));
}
