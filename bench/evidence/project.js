// A small project with real tools, in which the everyday commands are run. Its sources are untidy, so that formatters have work.
const times = (count, make) => Object.fromEntries(Array.from({ length: count }, (_, index) => make(index)));
const json = (value) => `${JSON.stringify(value, null, 2)}\n`;

export const TOOLS =
  `prettier@3 eslint@9 lint-staged@15 husky@9 jest@29 vitest@3 typescript@5 esbuild mocha@10 c8 knex
  openapi-typescript@7 @biomejs/biome stylelint@16 sort-package-json@2 jscodeshift@17 typedoc create-vite@6 npm-run-all2@7
  pnpm@9 rollup sass doctoc drizzle-kit drizzle-orm json-schema-to-typescript@15 markdownlint-cli@0.44 svgo@3 peggy@4`.split(
    /\s+/,
  );

export const PYTHON_TOOLS =
  "black ruff isort pytest pytest-cov pyupgrade mypy django alembic sphinx babel bump-my-version".split(" ");

export const FILES = {
  ".gitignore": "node_modules\ntarget\n",
  ".prettierignore": "test/*.snap\n",
  "package.json": json({
    name: "shop",
    scripts: {
      format: "prettier --write .",
      lint: "eslint src",
      "lint:fix": "eslint --fix src",
      test: "jest",
      "test:unit": "vitest run unit",
      coverage: "c8 mocha spec",
      build: "tsc",
      bundle: "esbuild src/cart.js --bundle --outfile=public/app.js",
      css: "sass styles/main.scss public/main.css",
      codegen: "openapi-typescript api.json -o src/api.ts",
      routes: "node scripts/routes.js",
      seed: "node scripts/seed.js",
      docs: "typedoc src/price.ts",
      "db:generate": "drizzle-kit generate --dialect sqlite --schema db/schema.ts",
      all: "run-s format build",
      icons: "svgo -f assets",
      sitemap: "node scripts/sitemap.js",
      release: "npm version minor --no-git-tag-version && node scripts/changelog.js",
      clean: "rm -rf lib",
    },
    version: "1.0.0",
    jest: { roots: ["test"], prettierPath: null },
    "lint-staged": { "*.js": ["eslint --fix", "prettier --write"], "*.md": "prettier --write" },
  }),
  ".husky/pre-commit": "npx lint-staged\n",
  ".stylelintrc.json": json({ rules: { "color-hex-length": "short", "length-zero-no-unit": true } }),
  "eslint.config.js":
    'module.exports = [{ rules: { "prefer-const": 2, "no-var": 2, "object-shorthand": 2, "prefer-template": 2 } }];\n',
  "tsconfig.json": json({
    compilerOptions: { outDir: "lib", rootDir: "src", declaration: true, types: [] },
    include: ["src/*.ts"],
  }),
  "knexfile.js": 'module.exports = { client: "pg" };\n',
  Makefile: [
    "PRETTIER := npx prettier",
    ".PHONY: fmt test clean release",
    "hello: native/hello.o\n\t$(CC) -o $@ $^",
    "fmt:\n\t$(PRETTIER) --write src\n\tcd crate && cargo fmt",
    "test:\n\tnpx jest",
    "words.txt: README.md\n\ttr ' ' '\\n' < $< | sort -u > $@",
    "clean:\n\trm -rf old",
    "release: fmt\n\tnpx tsc\n\ttar czf shop.tar.gz lib\n",
  ].join("\n"),
  "README.md": "Shop\n====\n\n## Use\n* add things\n* pay   \n\n\n## Build\nRun `make`.\n",
  "api.json": json({
    openapi: "3.0.0",
    info: { title: "Shop", version: "1" },
    paths: {},
    components: { schemas: { Item: { type: "string" } } },
  }),
  "item.schema.json": json({ title: "Item", type: "object", properties: { name: { type: "string" } } }),
  "query.peggy": 'start = "a"+\n',
  "assets/logo.svg":
    '<svg xmlns="http://www.w3.org/2000/svg">\n  <!-- logo -->\n  <g><rect width="10.000" height="10"/></g>\n</svg>\n',
  "styles/main.scss": "$ink: #ffffff;\nbody { color: $ink; a { margin: 0px } }\n",
  "styles/plain.css": "a{color:#FFFFFF;margin:0px;opacity:.50}\n",
  "db/schema.ts":
    'import { integer, sqliteTable } from "drizzle-orm/sqlite-core";\nexport const items = sqliteTable("items", { id: integer() });\n',
  "src/cart.js":
    "var tax = .20\nfunction total(items){ let sum = items.reduce((a,b)=>a+b, 0); return sum*(1+tax) }\nconst label = n => 'Total: ' + n\nmodule.exports = {total: total, label}\n",
  "src/price.ts":
    "export type Currency = 'eur'|'usd'\nexport function price(cents:number,currency:Currency){return `${cents/100} ${currency}`}\n",
  ...times(12, (n) => [
    `src/pages/page${n}.js`,
    `var title = 'Page ${n}'\nmodule.exports = function(){return {title: title}}\n`,
  ]),
  "test/cart.test.js":
    'const { total } = require("../src/cart");\ntest("total", () => expect(total([1, 2])).toMatchSnapshot());\n',
  "test/label.test.js":
    'const { label } = require("../src/cart");\ntest("label", () => expect(label(3)).toMatchInlineSnapshot());\n',
  "unit/price.test.ts":
    'import { expect, test } from "vitest";\nimport { price } from "../src/price";\ntest("price", () => expect(price(150, "eur")).toMatchSnapshot());\n',
  "spec/cart.js": 'it("adds", () => require("../src/cart").total([1]));\n',
  "scripts/routes.js":
    'const fs = require("fs");\nfs.writeFileSync("src/routes.json", JSON.stringify(fs.readdirSync("src/pages")));\n',
  "scripts/seed.js":
    'const fs = require("fs");\nconst path = require("path");\nfs.mkdirSync("fixtures");\nfor (let n = 0; n < 20; n++) fs.writeFileSync(path.join("fixtures", `${n}.json`), `${n}`);\n',
  "scripts/rename.js":
    'module.exports = (file, { j }) => j(file.source).findVariableDeclarators("title").renameTo("heading").toSource();\n',
  "scripts/report.py":
    'import pathlib\nout = pathlib.Path(__file__).parent.parent / "report.csv"\nout.write_text("a,b\\n")\n',
  "scripts/bump.sh":
    '#!/bin/sh\nset -e\ncd "$(dirname "$0")/.."\necho "$1" > VERSION\nsed -i "s/1.0.0/$1/" package.json\n',
  "native/hello.c": "int main(void){return 0;}\n",
  "crate/Cargo.toml": '[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n',
  "crate/src/main.rs":
    'use std::fmt;\nfn main(){let mut x=1;println!("{}",x);}\n#[test]\nfn works(){assert_eq!(1,1)}\n',
  "fix.patch":
    "--- a/native/hello.c\n+++ b/native/hello.c\n@@ -1 +1 @@\n-int main(void){return 0;}\n+int main(void){return 1;}\n",
  "local/package.json": json({ name: "local", version: "1.0.0" }),
  "app/package.json": json({ name: "app", version: "1.0.0", dependencies: { ms: "2.1.3" } }),
  "native/CMakeLists.txt":
    "cmake_minimum_required(VERSION 3.10)\nproject(hello C)\nadd_executable(hello hello.c)\n",
  "db/schema.sql": "create table items (id integer);\n",
  "py/stock.py":
    "import sys, os\nfrom gettext import gettext as _\nfrom typing import List\ndef count(items: List[int]):\n  return _('%d items') % len( items )\n",
  "py/test_stock.py":
    "from stock import count\nimport pytest\ndef test_count(): assert count([1])=='1 items'\n",
  "py/export.py": "name = 'stock'\nwith open(f'{name}.csv', 'w') as out: out.write('id\\n1\\n')\n",
  "py/about.py": "VERSION = '0.1.0'\n",
  "py/pyproject.toml":
    '[tool.bumpversion]\ncurrent_version = "0.1.0"\n[[tool.bumpversion.files]]\nfilename = "about.py"\n',
  "scripts/sitemap.js":
    'const fs = require("fs");\nconst OUT = require("path").join(__dirname, "..", "assets", "sitemap.xml");\nfs.writeFileSync(OUT, "<urlset/>");\n',
  "scripts/changelog.js":
    'require("fs").appendFileSync("CHANGELOG.md", `## ${require("../package.json").version}\\n`);\n',
  "scripts/rewrite-imports.js":
    'const fs = require("fs");\nfor (const name of fs.readdirSync("test")) {\n  const path = `test/${name}`;\n  fs.writeFileSync(path, fs.readFileSync(path, "utf8").replace("../src/cart", "../src/cart.js"));\n}\n',
  "scripts/new-page.sh":
    '#!/bin/sh\nname=$1\ncat > "src/pages/$name.js" <<END\nmodule.exports = () => "$name";\nEND\n',
  "old/notes.txt": "old\n",
};
