import { z } from "zod";
import type { Shell } from "../../policy/shell/shells.ts";
import type { ToolPart } from "./parts.ts";
import type { ReportedCall } from "../event.ts";
import { engineId } from "../open-calls.ts";
import { type OwnTool, ownToolIn } from "../own-tools.ts";
import { decoded, namesIn, shellFor } from "../tools.ts";
import { shellWord } from "../../shell-word.ts";
import { exitCodeIn } from "./exit-code.ts";
import type { ToolUpdate } from "./updates.ts";

const PASSIVE_KINDS = new Set(["read", "search", "think", "fetch", "switch_mode"]);
/** Far more than is stored, so that the engine sees a secret whole before it shortens the output. */
const MAX_OUTPUT = 200_000;

const shellInput = z.object({
  command: z.union([z.string(), z.array(z.string()).transform((words) => words.map(shellWord).join(" "))]),
});
const asWords = z.object({ command: z.array(z.string()) });
const inBackground = z.union([
  z.object({ run_in_background: z.literal(true) }),
  z.object({ is_background: z.literal(true) }),
  z.object({ mode: z.literal("async") }),
]);

/** All that an agent has said of one tool call. */
export class Tool {
  readonly id: string;
  state: ToolPart["state"] = "running";
  /** The engine's window: `late` if it was opened on hearsay, `allowed` if the call was held until then. */
  window: "none" | "late" | "allowed" | "closed" = "none";
  kind = "other";
  input: unknown;
  exitCode: number | undefined;
  /** The changes that it announced, which may be whole files or pieces. */
  diffs: NonNullable<ToolUpdate["content"]> = [];
  #name: string | undefined;
  #title = "";
  #command: string | undefined;
  #output = "";
  #started = false;
  readonly #paths = new Set<string>();
  readonly #windowsShell: Shell | undefined;

  constructor(id: string, windowsShell?: Shell) {
    this.#windowsShell = windowsShell;
    this.id = engineId({ id });
  }

  update(update: ToolUpdate): void {
    const { name, title, kind, status, locations, content, _meta } = update;
    const rawInput = decoded(update.rawInput);
    if (status === "completed" || status === "failed") this.exitCode = exitCodeIn(update);
    this.#name ??= name ?? undefined;
    this.kind = kind ?? this.kind;
    // In asking, an agent may drop the server from an MCP tool's name, and a grant goes by that name.
    if (title && !(this.kind === "other" && this.#title.endsWith(title))) this.#title = title;
    this.input = rawInput ?? this.input;
    this.#command = shellInput.safeParse(rawInput).data?.command ?? this.#command;
    this.#started ||= status === "in_progress";
    const diffs = (content ?? []).flatMap(({ path, ...texts }) => (path ? { path, ...texts } : []));
    if (diffs.length > 0) this.diffs = diffs;
    for (const { path } of [...(locations ?? []), ...diffs]) this.#paths.add(path);
    const texts = (content ?? []).flatMap((each) => each.content?.text ?? []);
    if (texts.length > 0) this.#output = unfenced(texts.join("\n"));
    this.#output += _meta?.terminal_output_delta?.data ?? "";
    if (this.#output.length > MAX_OUTPUT)
      this.#output = this.#output.slice(0, MAX_OUTPUT / 2) + this.#output.slice(-MAX_OUTPUT / 2);
    if (this.state !== "denied" && (status === "completed" || status === "failed"))
      this.state = status === "completed" ? "done" : "failed";
  }

  get mayWrite(): boolean {
    return !PASSIVE_KINDS.has(this.kind) && !this.own;
  }

  /** Which tool of keepundo's MCP server it is. A command or an edit is none, whatever title the model gives it. */
  get own(): OwnTool | undefined {
    if (this.call.command !== undefined || this.#command !== undefined || this.#paths.size > 0)
      return undefined;
    // Gemini CLI's titles name no server, and its ids do only if the model gives none. One name is plain enough alone.
    if (this.#title.startsWith("second_opinion(")) return "second_opinion";
    return [this.#name ?? "", this.#title, this.id].map(ownToolIn).find(Boolean);
  }

  /** An agent announces a call while the model is still writing its input. */
  get isKnown(): boolean {
    const { command, paths } = this.call;
    return this.#started || !["execute", "edit"].includes(this.kind) || (command ?? paths) !== undefined;
  }

  get goesOn(): boolean {
    return inBackground.safeParse(this.input).success;
  }

  get call(): ReportedCall & { id: string } {
    const tool = (this.#name ?? this.kind).slice(0, 200);
    // An agent that gives no input has the command line as its title.
    const command = this.#command ?? (this.input === undefined ? this.#title : undefined);
    // Words that came as a list have been quoted as for Bash.
    const shell = asWords.safeParse(this.input).success ? undefined : shellFor(tool, this.#windowsShell);
    if (this.kind === "execute") return { id: this.id, tool, command, shell };
    const paths = this.kind === "edit" && this.#paths.size > 0 ? [...this.#paths] : undefined;
    return { id: this.id, tool, paths };
  }

  /** What it has said that could name a file, as in deleting or moving one. */
  get names(): string[] {
    return [...this.#paths, ...(namesIn(this.input) ?? [])];
  }

  get part(): ToolPart {
    const { command } = this.call;
    const paths = this.kind === "execute" ? [] : [...this.#paths];
    return {
      kind: "tool",
      id: this.id,
      title: this.#title,
      command,
      paths,
      state: this.state,
      output: this.#output,
    };
  }
}

/** Output is shown as it is, not as Markdown. */
function unfenced(text: string): string {
  return /^(`{3,})\w*\n(.*)\n\1\s*$/s.exec(text)?.[2] ?? text;
}
