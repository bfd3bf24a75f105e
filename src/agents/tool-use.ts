import { isAbsolute } from "node:path";
import type { ToolRequest } from "./event.ts";
import type { FileEdit, Intent } from "./intent.ts";
import { editsInPatch } from "./patch-format.ts";
import { decoded, shellFor, type ToolKinds } from "./tools.ts";

type Fields = Map<string | undefined, unknown>;

/**
 * What a tool is about to do, or nothing for one that is the agent's own to judge. Law: a call that names no tool, or
 * whose input is not what its tool takes, is unreadable and never nothing.
 */
export function toolRequestOf(tools: ToolKinds, tool: string, given: unknown): ToolRequest | undefined {
  const input = decoded(given);
  const fields = fieldsOf(input);
  const intent = intentOf(tools, tool, input, fields);
  return (
    intent && {
      tool,
      intent,
      folder: intent.kind === "read" ? undefined : textIn(fields, "workdir", "dir_path", "directory"),
    }
  );
}

function intentOf(tools: ToolKinds, tool: string, input: unknown, fields: Fields): Intent | undefined {
  const command = textIn(fields, "command");
  if (tools.shell.includes(tool) || tool === "")
    return command === undefined
      ? unreadable(tool, input)
      : { kind: "command", command, shell: shellFor(tool, tools.windowsShell) };
  if (tools.patch?.includes(tool)) {
    const texts = [input, ...fields.values()].filter((value) => typeof value === "string");
    const edits = texts.flatMap(editsInPatch);
    return edits.length > 0 ? { kind: "write", edits } : unreadable(tool, input);
  }
  const search = tools.search && Object.hasOwn(tools.search, tool) ? tools.search[tool] : undefined;
  if (search) {
    const named = [...search.places, ...search.globs].flatMap((name) => fields.get(name) ?? []);
    const isReadable =
      input instanceof Object && !Array.isArray(input) && named.every((each) => typeof each === "string");
    return isReadable
      ? searchOf(textsIn(fields, search.places), textsIn(fields, search.globs))
      : unreadable(tool, input);
  }
  if (!Object.hasOwn({ ...tools.read, ...tools.edit }, tool)) return undefined;
  const [read, path] = [textIn(fields, tools.read?.[tool]), textIn(fields, tools.edit[tool])];
  if (path === undefined)
    return read === undefined ? unreadable(tool, input) : { kind: "read", paths: [read] };
  const several = fields.get("edits");
  const parts = Array.isArray(several) && several.length > 0 ? several.map(fieldsOf) : [fields];
  return { kind: "write", edits: parts.map((part) => editOf(path, part)) };
}

/** The title has all of the input, for the user to judge, and so that an approval fits no other call. */
export function unreadable(tool: string, input: unknown): Intent {
  return {
    kind: "other",
    title: `${tool || "a call"} ${JSON.stringify(input) ?? ""}`.trim(),
    unreadable: true,
  };
}

function searchOf(paths: string[], given: string[]): Intent | undefined {
  // Claude Code takes several globs in one text.
  const patterns = given
    .flatMap((text) => [
      text,
      ...text.split(/\s+/).flatMap((glob) => (glob.includes("{") ? glob : glob.split(","))),
    ])
    .filter((glob) => glob !== "" && !glob.startsWith("!"));
  const globs = [...new Set(patterns)].flatMap((glob) =>
    paths.length > 0 && !isAbsolute(glob) ? paths.map((path) => `${path || "."}/${glob}`) : glob,
  );
  return paths.length + globs.length > 0 ? { kind: "read", paths, globs } : undefined;
}

/** The agents' edit tools differ only in the names of their fields. */
function editOf(path: string, fields: Fields): FileEdit {
  const content = textIn(fields, "content", "file_text");
  const old = textIn(fields, "old_string", "old_str", "oldString", "oldText");
  const replacement = textIn(fields, "new_string", "new_str", "newString", "newText") ?? "";
  const all = ["replace_all", "replaceAll", "allow_multiple"].some((name) => fields.get(name) === true);
  if (old !== undefined) return { kind: "replace", path, old, new: replacement, all };
  return content === undefined ? { kind: "unknown", path } : { kind: "content", path, content };
}

function fieldsOf(input: unknown): Fields {
  return new Map(Object.entries(input instanceof Object ? input : {}));
}

function textIn(fields: Fields, ...names: (string | undefined)[]): string | undefined {
  return names.map((name) => fields.get(name)).find((value) => typeof value === "string");
}

function textsIn(fields: Fields, names: string[]): string[] {
  return names.flatMap((name) => fields.get(name)).filter((value) => typeof value === "string");
}
