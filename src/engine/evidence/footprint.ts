// Works out from a command line what it is known to write. The policy's shell reader takes the line apart.
import { join, resolve } from "node:path";
import { pathIn } from "../../disk/paths.ts";
import { ancestorsOf, isWithin } from "../../history/path.ts";
import { classify, type Context } from "../../policy/index.ts";
import { parseArguments } from "../../policy/shell/arguments.ts";
import { BUILTINS } from "../../policy/tools/builtins.ts";
import { FILES } from "../../policy/tools/files.ts";
import { FIND } from "../../policy/tools/find.ts";
import { STREAM_EDITORS } from "../../policy/tools/stream-editors.ts";
import { TEXT } from "../../policy/tools/text.ts";
import { WRAPPERS } from "../../policy/tools/wrappers.ts";
import { fits, isKnown, programName } from "../../policy/words.ts";
import { shellWord } from "../../shell-word.ts";
import { gitHooks, managedHooks } from "./hooks.ts";
import type { ChangedFile, Claim } from "./outputs.ts";
import { type Command, type Read, type Script, scriptsOf } from "./scripts.ts";
import { type Role, roleOfCommand, roleOfName } from "./tools.ts";

/** The project as a call found it. */
export interface Surroundings {
  context: Context;
  read: Read;
  /** Whether a path of the workspace was there. */
  existed(path: string): boolean;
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
const GIT_SPARES_FILES = /^(add|commit|push|fetch|tag|branch|remote|config)$/;
const OUTPUT_OPTIONS = /^(-o|--out(put)?(-?(dir|file|path))?|--\w+_out|--declarationDir|--dir|-d)$/i;
const SETTINGS_OPTIONS = "-c --config --ignore-path --ext --rulesdir";

/** What one tool call is known to write. */
export class Footprint {
  /** Some part of it may write files that cannot be told beforehand. */
  isOpenEnded = false;
  /** The absolute paths that it plainly writes or erases, but for those that a test or a build cleans up for itself. */
  readonly destroys: Map<string, "written" | "erased"> = new Map();
  /** Some part of it is a test, build, server or check. */
  #hasSparingPart = false;
  readonly #programs = new Set<string>();
  readonly #files = new Set<string>();
  /** Paths that are written with all that lies below them. */
  readonly #trees = new Set<string>();
  readonly #claims: Claim[] = [];
  readonly #walked = new Set<string>();
  readonly #surroundings: Surroundings;

  /** `names` are the texts in the input of a tool that runs no command. */
  constructor(surroundings: Surroundings, cwd: string, command: string | undefined, names: string[] = []) {
    this.#surroundings = surroundings;
    if (command === undefined) this.isOpenEnded = true;
    else this.#line(command, cwd, undefined, 0);
    for (const name of names) this.#named(name, cwd);
  }

  /** It runs tests, a build or a server, and whatever else it writes is known. */
  get sparesSources(): boolean {
    return this.#hasSparingPart && !this.isOpenEnded;
  }

  get runsGit(): boolean {
    return this.#programs.has("git");
  }

  get runsEditor(): boolean {
    return [...this.#programs].some((program) => EDITORS.test(program));
  }

  writesPlainly(path: string): boolean {
    return this.#files.has(path) || [path, ...ancestorsOf(path)].some((each) => this.#trees.has(each));
  }

  claims(file: ChangedFile): boolean {
    return this.writesPlainly(file.path) || this.#claims.some((claim) => claim(file));
  }

  /** `outer` is the role of the script that the line is part of. It holds for the programs that are not known. */
  #line(line: string, cwd: string, outer: Role | undefined, depth: number): void {
    const key = `${cwd}\0${line}`;
    if (this.#walked.has(key)) return;
    if (depth > MAX_DEPTH || this.#walked.size > MAX_LINES) return this.#unknown(outer);
    this.#walked.add(key);
    const { findings, writes, erases, overLimit } = classify(line, { ...this.#surroundings.context, cwd });
    if (overLimit) this.#unknown(outer);
    for (const path of writes) this.#written(path, outer);
    if (!outer?.sparesSources) {
      for (const path of writes) if (!this.destroys.has(path)) this.destroys.set(path, "written");
      for (const path of erases) this.destroys.set(path, "erased");
    }
    for (const { words, mayWrite, cwd: folder = cwd } of findings) {
      const [first, ...args] = words;
      if (first === undefined || !mayWrite || /^\w+=/.test(first)) continue;
      const command = {
        program: programName(first).replace(/(?<=.)@.*/, ""),
        args,
        cwd: isKnown(folder) ? folder : cwd,
      };
      this.#command(command, first, outer, depth);
    }
    if (this.#programs.has("patch") || line.includes("git apply")) this.#patches(line, cwd, depth);
  }

  /** `typed` is the program as the line has it, which may be the path of a script. */
  #command(command: Command, typed: string, outer: Role | undefined, depth: number): void {
    const { program, args, cwd } = command;
    const { read } = this.#surroundings;
    this.#programs.add(program);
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
    if (program === "mkdir") for (const word of args) this.#madeFolder(word, cwd);
    if (PLAIN_TOOLS.some((tools) => tools.has(program))) return;

    const role = roleOfCommand(program, args);
    const scripts = scriptsOf(command, read) ?? managedHooks(command, read);
    if (role) this.#role(role, command, outer);
    for (const script of scripts ?? []) this.#script(script, outer, depth);
    if (role || scripts?.length) return;
    if (INTERPRETERS.test(program) && operand && !args.some((word) => /^-\w*[ceip]$/.test(word))) {
      const inner = { program: programName(operand), args: args.slice(args.indexOf(operand) + 1), cwd };
      const known = roleOfCommand(inner.program, inner.args);
      return known ? this.#role(known, inner, outer) : this.#scriptFile(inner, operand, outer, depth);
    }
    if (typed.includes("/")) return this.#scriptFile(command, typed, outer, depth);
    this.#unlisted(command, outer);
  }

  #script({ name, cwd, lines }: Script, outer: Role | undefined, depth: number): void {
    const named = roleOfName(name);
    const role =
      named && outer?.sparesSources ? { ...named, sparesSources: true as const } : (named ?? outer);
    if (lines.length === 0 && name) this.#unlisted({ program: "", args: [], cwd }, role);
    // A build's own steps, such as `cp`, say nothing of what it is.
    this.#hasSparingPart ||= role?.sparesSources === true;
    for (const line of lines) this.#line(line, cwd, role, depth + 1);
  }

  /** A shell script is read through. A program in another language is searched for the files that it plainly writes. */
  #scriptFile(command: Command, path: string, outer: Role | undefined, depth: number): void {
    const { cwd, args } = command;
    const [name, text] = [programName(path), this.#surroundings.read(resolve(cwd, path))];
    if (
      text &&
      (name.endsWith(".sh") || SHELLS.test(command.program) || /^#!.*\b(ba|da|z)?sh\b/.test(text))
    ) {
      const line = ["sh", "-c", text, resolve(cwd, path), ...args].map(shellWord).join(" ");
      return this.#script({ name, cwd, lines: [line] }, outer, depth);
    }
    this.#unlisted(command, outer?.sparesSources ? outer : (roleOfName(name) ?? outer));
    // It is searched only when nothing else has settled a change.
    let inner: Footprint | undefined;
    if (text)
      this.#claims.push((file) =>
        (inner ??= new Footprint(this.#surroundings, cwd, `node <<< ${shellWord(text)}`)).claims(file),
      );
  }

  #git(command: Command, outer: Role | undefined, depth: number): void {
    const [subcommand = "", ...args] = parseArguments(command.args, {
      stops: true,
      valued: "-C -c",
    }).operands;
    if (!GIT_SPARES_FILES.test(subcommand))
      this.#unlisted({ ...command, args }, outer?.sparesSources && outer);
    if (/^(rm|mv|restore|checkout)$/.test(subcommand))
      for (const word of args) this.#below(word, command.cwd);
    if (args.includes("--no-verify")) return;
    for (const script of gitHooks(subcommand, command.cwd, this.#surroundings.read))
      this.#script(script, outer, depth);
  }

  #patches(line: string, cwd: string, depth: number): void {
    for (const file of line.match(/[\w./-]{1,200}\.(patch|diff)\b/g) ?? []) {
      const headers = this.#surroundings.read(resolve(cwd, file)).match(/^(\+\+\+|---) .*/gm) ?? [];
      this.#line(`patch <<< ${shellWord(headers.join("\n"))}`, cwd, undefined, depth + 1);
    }
  }

  /** A program that no table knows does what the script around it is named for, or else anything. */
  #unlisted(command: Command, role: Role | undefined): void {
    if (role) return this.#role(role, command, role);
    this.isOpenEnded = true;
    for (const word of command.args) this.#named(word, command.cwd);
    this.#outputs(command);
  }

  #unknown(outer: Role | undefined): void {
    this.isOpenEnded ||= !outer?.sparesSources;
  }

  #role(role: Role, command: Command, outer: Role | undefined): void {
    const { program, args, cwd } = command;
    const { operands } = parseArguments(args, { valued: SETTINGS_OPTIONS });
    if (role.sparesSources) this.#hasSparingPart = true;
    else {
      this.#unknown(outer);
      for (const word of operands) this.#named(word, cwd);
    }
    const places = role.inPlace ? this.#placesAmong(operands, cwd) : [""];
    this.#claims.push((file) => places.some((place) => isWithin(file.path, place)) && role.writes(file));
    if (!role.inPlace) this.#outputs(command);
    if (program === "tsc") this.#compiled(command);
    if (program === "sass") this.#below(operands.at(-1)?.split(":").at(-1) ?? "", cwd);
  }

  /** What options such as `-o` and `--outDir` point at. */
  #outputs({ args, cwd }: Command): void {
    const words = args.flatMap((word) => (word.startsWith("-") ? word.split("=") : word));
    for (const [index, word] of words.entries())
      if (OUTPUT_OPTIONS.test(words[index - 1] ?? "")) this.#below(word, cwd);
  }

  /** tsc writes into its `outDir`, or else beside each source. */
  #compiled({ args, cwd }: Command): void {
    const [project = "."] = parseArguments(args, { valued: "-p --project" }).values("-p --project");
    const file = resolve(cwd, project.endsWith(".json") ? project : join(project, "tsconfig.json"));
    const folders = this.#surroundings
      .read(file)
      .matchAll(/^[^/\n]*?"(?:outDir|declarationDir)"\s*:\s*"([^"]+)"/gm);
    for (const [, folder = ""] of folders) this.#below(folder, join(file, ".."));
    this.#claims.push(({ path }) => {
      const stem = /^(.*?)\.(js|d\.ts)$/.exec(path)?.[1];
      return (
        stem !== undefined && ["ts", "tsx"].some((ending) => this.#surroundings.existed(`${stem}.${ending}`))
      );
    });
  }

  /** The files and folders that a formatter is given. A pattern stands for the folder that it starts in. */
  #placesAmong(operands: readonly string[], cwd: string): string[] {
    const given = operands.flatMap((word) => this.#pathOf(word.replace(/[^/]*[*{\0].*/s, ""), cwd) ?? []);
    const places = given.filter((path) => this.#surroundings.existed(path));
    return places.length > 0 ? places : [this.#pathOf(".", cwd) ?? ""];
  }

  /** A file that is named may be written. A folder that is named may only be searched, unless the call makes it. */
  #named(word: string, cwd: string): void {
    const path = this.#pathOf(word.slice(word.indexOf("=") + 1), cwd);
    if (path && this.#surroundings.existed(path)) this.#files.add(path);
    else if (path) this.#trees.add(path);
  }

  #below(word: string, cwd: string): void {
    const path = this.#pathOf(word, cwd);
    if (path) this.#trees.add(path);
  }

  #madeFolder(word: string, cwd: string): void {
    const path = this.#pathOf(word, cwd);
    if (path) this.#claims.push((file) => file.after.kind === "folder" && isWithin(path, file.path));
  }

  /** `absolute` is as the shell reader gives it, with `…` for what only running the line would tell. */
  #written(absolute: string, outer: Role | undefined): void {
    const { workspace } = this.#surroundings.context;
    if (absolute.startsWith("…")) return this.#unknown(outer);
    const path = pathIn(workspace, absolute);
    if (path === undefined) return;
    if (path === "" || path.includes("…")) this.#unknown(outer);
    if (!path.includes("…")) return this.#below(path, workspace);
    // `src/…` may be any file there. `src/…/*.ts` and `page-….html` say more.
    if (/(^|\/)…$/.test(path)) return;
    const pattern = path.replace(/…\/?/g, "*");
    const mustExist = path.includes("*");
    this.#claims.push((file) => fits(pattern, file.path) && (!mustExist || file.before.kind !== "absent"));
  }

  #pathOf(word: string, cwd: string): string | undefined {
    return isKnown(word) && !word.startsWith("-")
      ? pathIn(this.#surroundings.context.workspace, resolve(cwd, word))
      : undefined;
  }
}
