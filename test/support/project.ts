import { execFile } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { openWorkspace } from "../../src/library/index.ts";

export const CLI = join(import.meta.dirname, "../../dist/lib/cli.cjs");

/** The system's own programs, behind the GNU tools that Homebrew has put on a Mac's PATH. */
export const SYSTEM_PATH = [
  ...(process.env.PATH ?? "").split(":").filter((folder) => folder.endsWith("/gnubin")),
  "/usr/bin:/bin",
].join(":");

/** An `é` for `printf` to put in a name: a byte that is not UTF-8, except on macOS, whose disks refuse that. */
export const ODD_LETTER = process.platform === "darwin" ? "é" : "\\351";

/** Numbered lines, so that a test can say "line 25". */
export const numbered = (count: number) =>
  Array.from({ length: count }, (_, index) => `line ${index + 1}\n`).join("");

export type Project = Awaited<ReturnType<typeof aProject>>;

/** A real folder with a home and a daemon of its own, all removed when the test ends. With `git`, the files are committed. */
export async function aProject(files: Record<string, string | Buffer> = {}, { git = false } = {}) {
  const base = realpathSync(mkdtempSync(join(tmpdir(), "ku-")));
  const [root, home, data] = [join(base, "project"), join(base, "home"), join(base, "data")];
  const env: Record<string, string | undefined> = {
    PATH: process.env.PATH,
    HOME: home,
    ...(process.platform === "win32" && { USERPROFILE: home }),
    KEEPUNDO_HOME: data,
    LANG: "C.UTF-8",
  };
  for (const folder of [root, home]) mkdirSync(folder);
  writeFileSync(
    join(home, ".gitconfig"),
    "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n",
  );

  const exec = (file: string, args: string[], extra = {}) =>
    new Promise<{ code: number; stdout: string; stderr: string; bytes: Buffer }>((resolve) => {
      const options = {
        cwd: existsSync(root) ? root : base,
        env: { ...env, ...extra },
        encoding: "buffer" as const,
        maxBuffer: 2 ** 28,
      };
      execFile(file, args, options, (error, bytes, stderr) => {
        resolve({
          code: error ? Number(error.code ?? -1) : 0,
          stdout: bytes.toString(),
          stderr: stderr.toString(),
          bytes,
        });
      }).stdin?.end();
    });
  const succeeded = async (running: ReturnType<typeof exec>) => {
    const result = await running;
    if (result.code !== 0) throw new Error(`Exit code ${result.code}:\n${result.stdout}${result.stderr}`);
    return result;
  };
  const words = (line: string | string[]) => (typeof line === "string" ? line.split(" ") : line);

  const project = {
    base,
    root,
    data,
    env,
    exec,
    path: (name: string) => join(root, name),
    exists: (name: string) => existsSync(join(root, name)),
    read: (name: string) => readFileSync(join(root, name), "utf8"),
    bytes: (name: string) => readFileSync(join(root, name)),
    write(name: string, content: string | Buffer) {
      mkdirSync(dirname(join(root, name)), { recursive: true });
      writeFileSync(join(root, name), content);
    },
    /** Runs keepundo, whatever its exit code. */
    attempt: (line: string | string[], extra = {}) => exec(process.execPath, [CLI, ...words(line)], extra),
    /** Runs keepundo, which must succeed. */
    keepundo: (line: string | string[]) => succeeded(project.attempt(line)),
    json: async (line: string | string[]) =>
      JSON.parse((await project.attempt([...words(line), "--json"])).stdout),
    /** A shell script as one turn of a thread. */
    turn: (script: string, thread = "agent") =>
      project.keepundo(["run", "-t", thread, "--", "sh", "-ec", script]),
    /** A shell script outside any turn. Gives its output. */
    person: async (script: string) => (await succeeded(exec("sh", ["-ec", script]))).stdout,
    /** The paths that `diff` lists. */
    pending: async (options = ""): Promise<string[]> =>
      (await project.json(`diff ${options}`.trim())).files.map(({ path }: { path: string }) => path),
    /** The workspace through the library, in this process. */
    async open(folder = root) {
      const workspace = await openWorkspace(folder, { home: data });
      onTestFinished(() => workspace.close());
      await workspace.call("config", {}, { env });
      return workspace;
    },
  };
  onTestFinished(async () => {
    if (existsSync(join(env.KEEPUNDO_HOME!, "daemon.lock"))) await project.attempt("stop");
    rmSync(base, { recursive: true, force: true });
  });

  for (const [name, content] of Object.entries(files)) project.write(name, content);
  if (git) await project.person("git init -q && git add -A && git commit -q --allow-empty -m first");
  return project;
}
