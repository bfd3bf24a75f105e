// Bundles the review page. Its libraries ship inside the bundle, so their licences are put beside it.
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "rolldown";
import { licencesOf } from "./licences.js";

const SOURCE = "src/web";

export async function buildPage(folder) {
  const { output } = await build({
    input: { page: `${SOURCE}/main.tsx` },
    platform: "browser",
    tsconfig: `${SOURCE}/tsconfig.json`,
    output: { dir: folder, minify: true, chunkFileNames: "[name]-[hash].js" },
  });
  cpSync(`${SOURCE}/public`, folder, { recursive: true });
  // Otherwise the browser learns of these only once it has the page's own script.
  const preloads = output[0].imports.map((name) => `<link rel="modulepreload" href="/${name}" />`);
  const html = readFileSync(join(folder, "index.html"), "utf8");
  writeFileSync(join(folder, "index.html"), html.replace("</head>", `${preloads.join("")}</head>`));
  const sheets = readdirSync(SOURCE, { recursive: true }).filter((path) => path.endsWith(".css"));
  const css = sheets.sort((a, b) => (a < b ? -1 : 1)).map((path) => readFileSync(join(SOURCE, path), "utf8"));
  writeFileSync(join(folder, "page.css"), css.join("\n"));
  writeFileSync(join(folder, "LICENSES.txt"), licencesOf(output));
}
