import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** The licence of every package that has code in a bundle's chunks. */
export function licencesOf(chunks) {
  const files = chunks.flatMap(({ moduleIds = [] }) => moduleIds);
  const folders = new Set(
    files.flatMap((file) => /^[^\0]*node_modules.(@[^\\/]+.)?[^\\/]+/.exec(file)?.[0] ?? []),
  );
  const notices = Array.from(folders, (folder) => {
    const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
    const text = readdirSync(folder).find((file) => /^licen[cs]e/i.test(file));
    return `${name} ${version} (${license})\n\n${text ? readFileSync(join(folder, text), "utf8") : ""}`;
  });
  return notices.sort((a, b) => a.localeCompare(b)).join("\n----\n\n");
}
