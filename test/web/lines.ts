import { numbered } from "../support/project.ts";

/** A script that rewrites whole lines of a file. */
export const rewrite = (file: string, lines: Record<number, string>) =>
  `sed ${Object.entries(lines)
    .map(([line, text]) => `-e '${line}s/.*/${text}/'`)
    .join(" ")} ${file} > ../next && cat ../next > ${file}`;

export const withLines = (count: number, lines: Record<number, string>) =>
  numbered(count).replace(/^line (\d+)$/gm, (line, number) => lines[number] ?? line);
