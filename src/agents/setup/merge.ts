/** Our handlers in a settings file of the shape `{ "hooks": { HOOK: [{ "hooks": [HANDLER] }] } }`, or flat: `HOOK: [HANDLER]`. */
import { getNodeValue, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import { shallow } from "../../disk/config-file.ts";
import { Fault } from "../../fault.ts";
import { type Handler, LAUNCHER_NAME, type MergedHooks } from "../adapter.ts";
import { append, remove } from "./json-text.ts";

/** The fields by which a hook of ours is current. */
const COMPARED = ["type", "command", "name", "timeout", "onFailure", "loop_limit"];

type Layout = Pick<MergedHooks, "isFlat" | "required">;

/** A settings file's text, and its path for messages. */
export interface SettingsFile {
  path: string;
  text: string;
}

/**
 * The text with exactly these handlers of ours in it, and all else as it was. A container that held only
 * our handlers goes with them, and so does what the file requires for the sake of hooks, unless it is named in `keep`.
 */
export function withHandlers(
  settings: SettingsFile,
  handlers: Record<string, Handler>,
  keep: string[],
  layout: Layout = {},
): string {
  let { text } = settings;
  for (;;) {
    const next = step({ ...settings, text }, handlers, keep, layout);
    if (next === undefined) return text;
    text = next;
  }
}

/** One edit towards the goal, or nothing once it is reached. Each edit moves the offsets, so each parses anew. */
function step(
  settings: SettingsFile,
  handlers: Record<string, Handler>,
  keep: string[],
  { isFlat, required = {} }: Layout,
): string | undefined {
  const { text } = settings;
  const root = parse(settings);
  const hooks = child(settings, root, "hooks", "object");
  const missing = new Map(Object.entries(handlers));

  for (const { hook, handler } of ourHandlers(hooks, isFlat)) {
    const current = JSON.stringify(getNodeValue(handler), COMPARED);
    const wanted = JSON.stringify(missing.get(hook), COMPARED);
    if (current !== wanted) return remove(text, withEmptiedContainers(handler, keep, isFlat));
    missing.delete(hook);
  }
  for (const [key, value] of Object.entries(required)) {
    const member = valueOf(root, key)?.parent;
    const isNeeded = Object.keys(handlers).length > 0;
    if (isNeeded && !member) return append(text, root, value, key);
    if (member && !isNeeded && !keep.includes(key) && !hooks?.children?.some(hasHandlers))
      return remove(text, member);
  }
  for (const [hook, handler] of missing) {
    const member = isFlat ? handler : { hooks: [handler] };
    if (!hooks) return append(text, root, { [hook]: [member] }, "hooks");
    // Ours go last: Codex ties its trust in the user's hooks to their places.
    const list = child(settings, hooks, hook, "array");
    return list ? append(text, list, member) : append(text, hooks, [member], hook);
  }
  return undefined;
}

/** The names of what removal must leave: the containers that are there but empty, and the required keys that are there. */
export function emptyContainers(settings: SettingsFile, { required = {} }: Layout = {}): string[] {
  const root = parse(settings);
  const hooks = valueOf(root, "hooks");
  return [hooks?.parent, ...(hooks?.children ?? [])]
    .filter((property) => property?.children?.[1]?.children?.length === 0)
    .map(keyOf)
    .concat(Object.keys(required).filter((key) => valueOf(root, key)));
}

function hasHandlers(hook: Node): boolean {
  return Boolean(hook.children?.[1]?.children?.length);
}

export function parse({ path, text }: SettingsFile): Node {
  const errors: ParseError[] = [];
  const root = parseTree(shallow(path, text).replace(/^\uFEFF/, " "), errors, { allowTrailingComma: true });
  const [error] = errors;
  if (error) {
    const what = printParseErrorCode(error.error).replace(/\B[A-Z]/g, " $&");
    throw unusable({ path, text }, error.offset, what.toLowerCase());
  }
  if (root?.type !== "object") throw unusable({ path, text }, root?.offset ?? 0, "an object was expected");
  return root;
}

function* ourHandlers(hooks: Node | undefined, isFlat = false): Generator<{ hook: string; handler: Node }> {
  for (const property of hooks?.children ?? []) {
    for (const group of property.children?.[1]?.children ?? []) {
      for (const handler of isFlat ? [group] : (valueOf(group, "hooks")?.children ?? [])) {
        const command: unknown = valueOf(handler, "command")?.value;
        if (typeof command === "string" && OUR_COMMAND.test(command))
          yield { hook: keyOf(property), handler };
      }
    }
  }
}

const OUR_COMMAND = new RegExp(`/${LAUNCHER_NAME}(\\.cjs)?['"] \\w+ \\w+(; exit \\$LASTEXITCODE # .*)?$`);

/** The outermost member that holds nothing but `handler`: itself, its group, its hook, or `hooks`. */
function withEmptiedContainers(handler: Node, keep: string[], isFlat = false): Node {
  const alone = (member: Node): boolean => member.parent?.children?.length === 1;
  const group = isFlat ? handler : handler.parent?.parent?.parent;
  if (!group || !alone(handler)) return handler;
  const hook = group.parent?.parent;
  if (!hook || !alone(group) || keep.includes(keyOf(hook))) return group;
  const hooks = hook.parent?.parent;
  return hooks && alone(hook) && !keep.includes("hooks") ? hooks : hook;
}

export function child(
  settings: SettingsFile,
  object: Node,
  key: string,
  type: "object" | "array",
): Node | undefined {
  const value = valueOf(object, key);
  if (value && value.type !== type) throw unusable(settings, value.offset, `"${key}" should be an ${type}`);
  return value;
}

/** Of two equal keys the agents read the last. */
export function valueOf(object: Node, key: string): Node | undefined {
  return object.children?.findLast((property) => keyOf(property) === key)?.children?.[1];
}

function keyOf(property: Node | undefined): string {
  return property?.type === "property" ? String(property.children?.[0]?.value) : "";
}

function unusable({ path, text }: SettingsFile, offset: number, what: string): Fault {
  const line = text.slice(0, offset).split(/\r\n?|\n/).length;
  return new Fault(
    "bad-config",
    `${path}, line ${line}: ${what}.`,
    "Mend that line, then run `keepundo setup` again.",
  );
}
