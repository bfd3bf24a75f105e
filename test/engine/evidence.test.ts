// Whose a change is that was made during an attached or hosted agent's command. The clock is the test's, so no command has to be slow.
import { afterEach, describe, expect, test, vi } from "vitest";
import { withClaude } from "../hooks/machine.ts";
import { aProject } from "../support/project.ts";

afterEach(() => vi.useRealTimers());

const FILES = {
  "NOTES.md": "# Notes\n",
  "src/a.ts": "let a   = 'one'\n",
  "src/b.ts": "let b   = 2\n",
};
const scripts = (lines: object, more = {}) => ({
  "package.json": JSON.stringify({ scripts: lines, ...more }),
});
const FORMATS_A = `echo 'let a = "one";' > src/a.ts`;
const PERSON = "echo mine >> NOTES.md; echo 'let mine = 1' > src/mine.ts; echo 'let b   = 3' > src/b.ts";
const THE_PERSONS = { "NOTES.md": "unsure", "src/mine.ts": "unsure", "src/b.ts": "unsure" };

async function attended(files: Record<string, string> = {}, { git = false } = {}) {
  const project = await aProject({ ...FILES, ...files }, { git });
  const workspace = await project.open();
  vi.useFakeTimers({ toFake: ["Date"] });
  for (const thread of ["A", "B"]) await workspace.beginTurn({ thread, calls: true });
  const begin = (command?: string, thread = "A", attended = {}) =>
    workspace.beginCall({ thread, id: "1", tool: "bash", command, attended });
  const end = (seconds: number, thread = "A") => {
    vi.setSystemTime(Date.now() + seconds * 1000);
    return workspace.endCall({ thread, id: "1" });
  };
  const certainties = async (thread = "A") =>
    Object.fromEntries(
      (await workspace.diff({ thread })).files.map(({ path, hunks }) => [path, hunks[0]!.certainty]),
    );
  return {
    ...project,
    workspace,
    begin,
    end,
    certainties,
    /** The agent's `command` takes this long, and `script` is all that happens to the files meanwhile. */
    async during(command: string, seconds: number, script: string) {
      await begin(command);
      await project.person(script);
      await end(seconds);
      return certainties();
    },
  };
}

const observed = (paths: string) => Object.fromEntries(paths.split(" ").map((path) => [path, "observed"]));

describe("a slow command owns what it is known to write, and not what a person saves meanwhile", () => {
  type Case = [command: string, paths: string, script?: string, files?: Record<string, string>];
  const LINT_STAGED = { "lint-staged": { "*.ts": ["eslint", "prettier --write"] } };
  test.each<Case>([
    ["sed -i s/one/two/ src/a.ts && npm test", "src/a.ts", "sed -i s/one/two/ src/a.ts"],
    ["cd src && cat > c.ts <<EOF\nc\nEOF\nsleep 5", "src/c.ts"],
    ["mv lib old && npm test", "old/x.ts", "mv lib old", { "lib/x.ts": "x\n" }],
    ["cat NOTES.md; rm lib/*.ts; npx vitest run src/b.ts", "lib/x.ts", "rm lib/x.ts", { "lib/x.ts": "x\n" }],
    [
      "patch -p1 < fix.patch && make test",
      "src/a.ts",
      "echo 1 > src/a.ts",
      { "fix.patch": "+++ b/src/a.ts\n" },
    ],
    ["some-tool --to=out.csv src", "out.csv"],
    ["python3 job.py", "rows.csv", undefined, { "job.py": 'open("rows.csv", "w")\n' }],
    ["npm install left-pad", "package.json package-lock.json", undefined, scripts({})],
    [`python3 - <<END\np = Path("rows.csv")\nEND\nnpm test`, "rows.csv"],
    ["sh bin/stamp.sh", "VERSION", undefined, { "bin/stamp.sh": 'cd "$(dirname "$0")/.."\ndate > VERSION' }],
    ["some-tool make:seed items", "seeds/items.js"],
    ["mkdir api && cd api && some-tool", "api/main.py"],
    ["grep -rl one . | xargs sed -i s/one/two/ && npm test", "src/a.ts", "sed -i s/one/two/ src/a.ts"],
    ["npx c8 mocha", "coverage/src/a.ts.html"],
    ["npx biome init", "biome.json"],
    ["npx knex init", "knexfile.js"],
    [
      "npx husky init",
      ".husky/pre-commit package.json",
      undefined,
      { ...scripts({}), ".husky/pre-commit": "" },
    ],
    ["cmake -B out-x", "out-x/Makefile"],
    ["cargo test", "Cargo.lock"],
    ["cp -r lib/. src && npm test", "src/x.ts", "cp -r lib/. src", { "lib/x.ts": "x\n" }],
    ["rsync -a lib/ src/ && npm test", "src/x.ts", "cp -r lib/. src", { "lib/x.ts": "x\n" }],
    ["git mv x.ts src && npm test", "x.ts src/x.ts", "rm x.ts; echo y > src/x.ts", { "x.ts": "x\n" }],
    ["touch src/c.ts && npm test", "src/c.ts", "touch src/c.ts"],
    ["echo 1 > src/a.ts; chmod +x src/a.ts; npm test", "src/a.ts", "echo 1 > src/a.ts; chmod +x src/a.ts"],
    ["chmod -R +x src && npm test", "src/a.ts", "chmod +x src/a.ts"],
    ["find . -type f -empty -delete && npm test", "lib/x.ts", "rm lib/x.ts", { "lib/x.ts": "" }],
    ["git clean -fd lib && npm test", "lib/x.ts", "rm lib/x.ts", { "lib/x.ts": "x\n" }],
    ["npx tsc --outDir src", "src/a.js"],
    [
      "node job.js",
      "src/a.ts docs/map.xml",
      undefined,
      {
        "job.js": `require("./src/b.ts"); const notes = "NOTES.md"; const out = join(root, "src/a.ts");
          const map = join("docs",\n"map.xml"); const text = readFileSync(notes); writeFileSync(out, text);`,
      },
    ],
    [`python3 -c 'save(open("NOTES.md").read(), "rows.csv")'`, "rows.csv"],
    [
      "python3 -m jobs.rows",
      "out/7.csv",
      undefined,
      { "jobs/rows.py": 'open(f"out/{n}.csv", "w"); open(f"{n}.ts", "w")' },
    ],
    [
      "node rename.js && npm test",
      "src/a.ts",
      "sed -i s/one/two/ src/a.ts",
      {
        "rename.js":
          '// Leaves "NOTES.md" = out\nfor (const out of all) write(out, read(out).replace(/one/g, "two"))',
      },
    ],
    ["sd one two $(git ls-files) && npm test", "src/a.ts", "sed -i s/one/two/ src/a.ts"],
    ["some-tidier --write src", "src/a.ts", FORMATS_A],
    ["some-tool generate component UserCard --flat", "src/user-card/index.ts src/UserCard.test.ts"],
    ["pytest --html=report.html --junitxml out/unit.xml", "report.html out/unit.xml"],
    [
      "npx vite build",
      "web/index.html",
      undefined,
      { "vite.config.ts": '// outDir: "NOTES.md"\nexport default { build: { outDir: "web" } }' },
    ],
    ["sass a.scss a.css --style compressed", "a.css"],
    ["jest --coverageDirectory=reports", "reports/summary.json"],
    ["sphinx-build -b html docs site", "site/index.html"],
    ["python manage.py makemessages", "locale/de.po"],
    ["git format-patch -1", "0001-First.patch"],
    ["tar xf x.tar && npm test", "src/x.ts", "echo x > src/x.ts; touch -t 202001010000 src/x.ts"],
    ["npm test -- -u", "src/__snapshots__/a.ts.snap", undefined, scripts({ test: "jest" })],
    [
      "npx jest -u",
      "t.js",
      "echo 'is(1).toMatchInlineSnapshot(`one`)' > t.js",
      { "t.js": "is(1).toMatchInlineSnapshot()\n" },
    ],
    ["python manage.py makemigrations", "app/migrations/0002_name.py"],
    [
      "npm run build",
      "lib/a.js",
      undefined,
      {
        ...scripts({ build: "tsc" }),
        "tsconfig.json": '{ "compilerOptions": { /* "outDir": "src", */ "outDir": "lib" } }',
      },
    ],
    ["yarn codegen", "src/api.ts", "echo '// Code generated by x. DO NOT EDIT.' > src/api.ts"],
    ["npm run tidy", "src/a.ts", FORMATS_A, scripts({ tidy: "run-s t:*", "t:a": "prettier -w ." })],
    [
      "pnpm pretty",
      "src/a.ts",
      FORMATS_A,
      { "package.json": '\uFEFF{\r\n// ours\r\n"scripts": { "pretty": "prettier --write .", },\r\n}' },
    ],
    ["npx eslint --fix .", "src/a.ts", `echo "const a = 'one'" > src/a.ts`],
    [
      "make",
      "src/a.ts",
      FORMATS_A,
      { Makefile: "P := npx prettier\r\nx: y\r\n\r\ny:\r\n\t@$(P) -w \\\r\n src\r\n" },
    ],
    ["make table.txt", "table.txt", undefined, { Makefile: "table.txt: NOTES.md\n\tsort $< > $@\n" }],
    ["./go.sh", "src/a.ts", FORMATS_A, { "go.sh": "#!/bin/sh\ncd src\nnpx prettier -w ." }],
    [
      "git commit -am x",
      "src/a.ts",
      FORMATS_A,
      { ...scripts({}, LINT_STAGED), ".husky/pre-commit": "npx lint-staged\nnpm test\n" },
    ],
    [
      "git commit -am y",
      "src/a.ts",
      FORMATS_A,
      {
        ".husky/pre-commit": "pre-commit run",
        ".pre-commit-config.yaml": "repos:\n- repo: x\n  hooks:\n  - id: prettier\n",
      },
    ],
  ])("%j", async (command, paths, script, files) => {
    const git = command.startsWith("git");
    const project = await attended(files, { git });
    if (git) await project.person("git config core.hooksPath .husky/_");
    const writes = script ?? `for f in ${paths}; do mkdir -p $(dirname $f); echo new >> $f; done`;
    expect(await project.during(command, 5, `${writes}; ${PERSON}`)).toEqual({
      ...THE_PERSONS,
      ...observed(paths),
    });
  });

  test("a formatter owns nothing outside the folder that it is given, or if it only checks", async () => {
    const project = await attended({ "lib/x.ts": "" });
    expect(await project.during("prettier -w lib; prettier --check .", 5, FORMATS_A)).toEqual({
      "src/a.ts": "unsure",
    });
  });

  const PRETTIER = "npx prettier -w src";
  test.each([
    [
      "make go",
      "Makefile",
      "# The formatter: go\nP := npx prettier # pinned\ngo: ## Tidy: all\n\t# eslint --fix\n\t$(P) -w src\n",
    ],
    [
      "just go",
      "justfile",
      "p := 'npx prettier' # pinned\n\n# Tidy: all\ngo:\n    # eslint --fix\n    {{p}} -w src\n",
    ],
    ["sh go.sh", "go.sh", `# It's not eslint --fix\n${PRETTIER} \\\n  lib # eslint --fix\n`],
    [
      "lint-staged",
      "package.json",
      `{\n"lint-staged": {\n// "*.js": "eslint --fix",\n"*": "${PRETTIER}",\n}}`,
    ],
    ["lint-staged", ".lintstagedrc", `# '*.js': 'eslint --fix'\n"*": ${PRETTIER} # all\n`],
    [
      "lint-staged",
      ".lintstagedrc.json",
      `// ours\n{\n/* "*.js": "eslint --fix", */\n"*": ["${PRETTIER}"],\n}`,
    ],
    [
      "lint-staged",
      "lint-staged.config.js",
      `export default {\n// it's not "eslint --fix"\n"**/*": "${PRETTIER}",\n};`,
    ],
    [
      "lefthook run",
      "lefthook.yml",
      `pre-commit:\n  jobs:\n    - run: "${PRETTIER}" # all\n    - run: |\n        eslint .\n`,
    ],
    [
      "pre-commit run",
      ".pre-commit-config.yaml",
      "repos:\n- hooks:\n  - id: 'black' # all\n  - id: ruff\n    # args: [--fix]\n",
    ],
  ])("`%s` reads a %s with a BOM, CRLF and comments as a formatter's alone", async (command, name, text) => {
    const project = await attended({ [name]: `\uFEFF${text.replaceAll("\n", "\r\n")}` });
    const script = `${FORMATS_A}; echo 'const b = 2' > src/b.ts`;
    expect(await project.during(command, 5, script)).toEqual({
      "src/a.ts": "observed",
      "src/b.ts": "unsure",
    });
  });

  test.each([
    ["npm test", "src/coverage/report.ts"],
    ["npm test", "package-lock.json"],
    ["npm run build", "src/target/x.ts"],
    ["npm run gen", "scripts/gen.js"],
    ["npx vitest --dir src", "src/new.ts"],
    ["git restore --staged src && npm test", "src/a.ts"],
    ["chmod +x src/a.ts && npm test", "src/a.ts"],
    ["touch src/*.ts && npm test", "src/a.ts"],
    ["git restore --staged src/a.ts && npm test", "src/a.ts"],
    ["npx jest --findRelatedTests src/new.ts", "src/new.ts"],
    ["tar xf x.tar -C docs", "docs/mine.md"],
    ["tar cf x.tar -C docs .", "docs/mine.md"],
    ["node job.js", "mine.json"],
    ["gh pr create --base main", "src/main-view.ts"],
    ["git checkout -b src && npm test", "src/new.ts"],
    ["git add NOTES.md && git commit -m x", "NOTES.md"],
  ])("`%s` does not own %s, which only looks like its work", async (command, path) => {
    const project = await attended({ "docs/a.md": "", "job.js": "write(`${name}.json`)" });
    const script = `mkdir -p $(dirname ${path}); echo 'say("// generated by me")' >> ${path}`;
    expect(await project.during(command, 5, script)).toEqual({ [path]: "unsure" });
  });

  test.each([
    ["package.json", "[".repeat(100_000), "npm run x"],
    ["package.json", '{"scripts":{"x":"npm run x && npm run y","y":7}}', "npm run x"],
    ["job.js", `write(a.replace("b"));${" /*".repeat(80_000)}`, "node job.js"],
    ["lefthook.yml", "a: &a\n  b: *a\n", "lefthook run"],
    ["Makefile", `A = ${"$(A) ".repeat(200)}\nx: x\n\t$(A)\n`, "make x"],
  ])("a %s that cannot be followed leaves the capture whole", async (name, text, command) => {
    const project = await attended({ [name]: text });
    expect(await project.during(command, 5, PERSON)).toEqual(THE_PERSONS);
  });

  test("a line that is not stored, for the secret in it, is read all the same", async () => {
    const project = await attended();
    expect(await project.during(". ./.env; echo 1 > out.txt", 5, "echo 1 > out.txt")).toEqual(
      observed("out.txt"),
    );
  });

  test("a tool that runs no command owns the files that its input names", async () => {
    const project = await attended();
    await project.begin(undefined, "A", { cwd: "src", names: ["a.ts", "some words"] });
    await project.person(`${FORMATS_A}; ${PERSON}`);
    await project.end(5);
    expect(await project.certainties()).toEqual({ ...THE_PERSONS, ...observed("src/a.ts") });
  });
});

describe("without such evidence", () => {
  const MANY = "for n in 1 2 3 4 5 6; do echo $n > $n.txt; done";

  test.each([
    ["node job.js", 1, "observed"],
    ["node job.js && npm test", 1, "unsure"],
    ["tar xf x.tar -C lib; jest", 1, "unsure"],
    ["npm run build && some-tool", 1, "unsure"],
    ["node job.js", 3, "unsure"],
    ["npm test", 1, "unsure"],
    ["git stash && npm test; git stash pop", 1, "unsure"],
    ["git reset NOTES.md && git rm --cached NOTES.md && npm test", 1, "unsure"],
    ["find . -name '*.tmp' -delete; rm -f $OLD; npm test", 1, "unsure"],
    ["git clean -fd && npm test", 1, "unsure"],
    ["docker compose up", 1, "unsure"],
    ["rm -rf dist; npm run build", 1, "unsure"],
    ["npm run all", 1, "unsure"],
    ["python3 -m http.server", 1, "unsure"],
  ])("a change in `%s` of %d s is %s", async (command, seconds, certainty) => {
    const project = await attended(scripts({ all: "tsc --noEmit && vitest run" }));
    expect(await project.during(command, seconds, "echo x >> NOTES.md")).toEqual({ "NOTES.md": certainty });
  });

  test("many files at once are a command's, but not a save apart from them", async () => {
    const project = await attended();
    const certainties = await project.during(
      "node job.js",
      5,
      `echo x >> NOTES.md; mkdir new; echo > new/0.txt; sleep 1.1; ${MANY}; echo > new/7.txt`,
    );
    expect(certainties).toEqual({
      "NOTES.md": "unsure",
      ...observed("1.txt 2.txt 3.txt 4.txt 5.txt 6.txt new/0.txt new/7.txt"),
    });
  });

  test("many files at once are not a test's", async () => {
    const project = await attended();
    expect(new Set(Object.values(await project.during("pytest", 5, MANY)))).toEqual(new Set(["unsure"]));
  });

  test.each([
    [1, "observed"],
    [3, "unsure"],
  ])("what is captured early in a call of %d s ends up %s, in every process", async (seconds, certainty) => {
    const project = await attended();
    await project.begin("node job.js");
    project.write("NOTES.md", "early\n");
    expect(await project.certainties()).toEqual({ "NOTES.md": "unsure" });
    await project.end(seconds);
    expect(await project.certainties()).toEqual({ "NOTES.md": certainty });
    expect((await project.json("log -t A")).turns[0].files).toMatchObject([{ certainty }]);
  });

  test("the verdict stands when the script is changed later", async () => {
    const project = await attended(scripts({ pretty: "prettier -w ." }));
    await project.during("npm run pretty", 5, FORMATS_A);
    project.write("package.json", "{}");
    await project.keepundo("undo -t A --yes");
    expect(project.read("src/a.ts")).toBe(FILES["src/a.ts"]);
  });
});

describe("an editor's traces", () => {
  const SAVE = "echo mine >> NOTES.md";

  test.each([
    ["Vim", `echo x > .NOTES.md.swp; ${SAVE}`],
    ["Emacs", `ln -s me@here.1 '.#NOTES.md'; cp NOTES.md NOTES.md~; ${SAVE}; rm '.#NOTES.md'`],
    // These leave nothing behind, so only a watcher sees them, and elsewhere a project this small is not watched.
    ...(process.platform === "linux"
      ? [
          ["Kate", `echo x > .NOTES.md.kate-swp; ${SAVE}; rm .NOTES.md.kate-swp`],
          ["JetBrains", "echo mine > NOTES.md___jb_tmp___; mv NOTES.md___jb_tmp___ NOTES.md"],
          ["gedit", "echo mine > .goutputstream-A1B2C3; mv .goutputstream-A1B2C3 NOTES.md"],
        ]
      : []),
  ])("make a save in %s the person's, even in a quick command", async (_, script) => {
    const project = await attended();
    expect(await project.during("node job.js", 1, `${script}; ${FORMATS_A}`)).toEqual(observed("src/a.ts"));
  });

  test("count when git ignores them", async () => {
    const project = await attended({ ".gitignore": "*.swp\n", ".NOTES.md.swp": "" });
    expect(await project.during("node job.js", 1, `echo x > .NOTES.md.swp; ${SAVE}`)).toEqual({});
  });

  test("leave a file unsure that the command writes too", async () => {
    const project = await attended();
    const script = `echo x > .NOTES.md.swp; ${SAVE}`;
    expect(await project.during("sed -i 1d NOTES.md", 1, script)).toEqual({ "NOTES.md": "unsure" });
  });

  test.each([
    ["node job.js", observed("NOTES.md")],
    ["npm test", {}],
  ])("that only say that the file is open count against tests alone: %s", async (command, certainties) => {
    const project = await attended({ ".NOTES.md.swp": "" });
    expect(await project.during(command, 1, SAVE)).toEqual(certainties);
  });

  test("are none if the command makes them", async () => {
    const project = await attended();
    const command = "cp NOTES.md NOTES.md~ && sed -i 1d NOTES.md";
    expect(await project.during(command, 1, command)).toEqual(observed("NOTES.md NOTES.md~"));
  });
});

test.each([
  ["npm test", "sed -i s/one/two/ src/a.ts", 5, [undefined, "observed"]],
  ["npm test", "node job.js", 1, [undefined, "observed"]],
  ["node other.js", "sed -i s/one/two/ src/a.ts", 5, [undefined, "observed"]],
  ["node other.js", "node job.js", 1, ["shared", "shared"]],
  ["node other.js", "sed -i 1d NOTES.md", 1, ["shared", "shared"]],
  ["sed -i 1d src/a.ts", "sed -i 2d src/a.ts", 1, ["shared", "shared"]],
])("evidence settles a change between `%s` and `%s`", async (first, second, seconds, expected) => {
  const { begin, end, certainties, person } = await attended();
  await begin(first, "A");
  await begin(second, "B");
  await person("echo two > src/a.ts");
  await end(seconds, "B");
  await end(5, "A");
  expect([(await certainties("A"))["src/a.ts"], (await certainties("B"))["src/a.ts"]]).toEqual(expected);
});

test("evidence settles a change between a workspace and one inside it", async () => {
  const project = await attended();
  await project.person("git init -q src");
  const inner = await project.open(project.path("src"));
  await inner.beginCall({ thread: "C", id: "1", tool: "bash", command: "sed -i 1d a.ts", attended: {} });
  await project.begin("npm test");
  await project.person("sed -i 1d src/a.ts");
  await project.end(5);
  await inner.endCall({ thread: "C", id: "1" });
  expect(await project.certainties()).toEqual({});
  expect((await inner.endTurn()).files).toMatchObject([{ path: "a.ts", certainty: "observed" }]);
});

test("`undo --yes` leaves and names what a person saved while an attached agent's tests ran", async () => {
  const machine = await withClaude(FILES);
  await machine.fire("UserPromptSubmit", { prompt: "go" });
  await machine.bash("sed -i s/one/two/ src/a.ts");
  const call = { tool_name: "Bash", tool_input: { command: "npm test" }, tool_use_id: "tests" };
  await machine.fire("PreToolUse", call);
  await machine.person("echo mine >> NOTES.md; mkdir src/new; echo mine > src/new/mine.ts");
  await machine.fire("PostToolUse", call);
  await machine.fire("Stop");

  const { code, stdout } = await machine.attempt("undo --yes");
  expect(code).toBe(3);
  expect(stdout).toMatch(/Left as they are:\n.*NOTES.md.*\n.*src\/new\/mine.ts/);
  expect(["src/a.ts", "NOTES.md", "src/new/mine.ts"].map(machine.read)).toEqual([
    FILES["src/a.ts"],
    "# Notes\nmine\n",
    "mine\n",
  ]);
});

test("an empty folder that a slow `git stash -u` removes is the call's", async () => {
  const project = await attended({}, { git: true });
  await project.person("mkdir empty; echo mine > mine.txt");
  await project.during("git stash -u", 5, "git stash -qu");
  const { result } = await project.workspace.apply({ request: { verb: "undo", thread: "A" } });
  expect([result, project.exists("empty")]).toEqual(["done", true]);
});

test.each([
  ["powershell", "Set-Content src\\a.ts 'let a'; npm test"],
  ["cmd", "echo let a> src\\a.ts && npm test"],
] as const)(
  "a slow line of %s owns what it writes, and not what a person saves: %s",
  async (shell, command) => {
    const { workspace, person, end, certainties } = await attended();
    await workspace.beginCall({ thread: "A", id: "1", tool: "shell", command, shell, attended: {} });
    await person(`${FORMATS_A}; ${PERSON}`);
    await end(20);
    expect(await certainties()).toEqual({ ...observed("src/a.ts"), ...THE_PERSONS });
  },
);
