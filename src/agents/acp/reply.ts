import type { Shell } from "../../policy/shell/shells.ts";
import type { Cursors, ReplyPart, PlacedPart } from "./parts.ts";
import { Tool } from "./tool.ts";
import type { ToolUpdate, Update } from "./updates.ts";

type Chunk = Extract<Update, { sessionUpdate: "agent_message_chunk" | "agent_thought_chunk" }>;
type CursorUpdate = Extract<Update, { sessionUpdate: "cursor_update" }>;

/** Text goes on in a new part after this, so that storing a chunk never costs more than this. */
const LONGEST_TEXT = 50_000;

/** The reply of one turn, put together from an agent's updates. */
export class TurnReply {
  readonly #parts: (ReplyPart | Tool)[] = [];
  readonly #tools = new Map<string, { tool: Tool; index: number }>();
  readonly #changed = new Set<number>();
  readonly #forkable = new Set<string>();
  #places: Omit<Cursors, "session"> = {};
  #message: string | undefined;
  #plan: number | undefined;

  get tools(): Tool[] {
    return Array.from(this.#tools.values(), ({ tool }) => tool);
  }
  readonly #windowsShell: Shell | undefined;

  constructor(windowsShell?: Shell) {
    this.#windowsShell = windowsShell;
  }

  /** The index of the part that may still grow. */
  get last(): number {
    return this.#parts.length - 1;
  }

  get cursors(): Omit<Cursors, "session"> {
    const [before, after] = [this.#places.before, this.#places.after].map((id) =>
      id !== undefined && this.#forkable.has(id) ? id : undefined,
    );
    return { before, after };
  }

  /** Gives the tool call that the update was about, if any. */
  hear(update: Update): Tool | undefined {
    if ("toolCallId" in update) return this.tool(update);
    if (update.sessionUpdate === "cursor_update") this.#cursor(update);
    else if (update.sessionUpdate === "plan") {
      const steps = update.entries.map(({ content, status }) => ({ text: content, state: status }));
      this.#plan ??= this.add({ kind: "plan", steps });
      this.#parts[this.#plan] = { kind: "plan", steps };
      this.#changed.add(this.#plan);
    } else this.#chunk(update);
    return undefined;
  }

  tool(update: ToolUpdate): Tool {
    let known = this.#tools.get(update.toolCallId);
    if (!known) {
      const tool = new Tool(update.toolCallId, this.#windowsShell);
      known = { tool, index: this.add(tool) };
      this.#tools.set(update.toolCallId, known);
      this.#places.after = undefined;
    }
    known.tool.update(update);
    // What is said after a call has ended is a new message, also with an agent that gives messages no id.
    if (update.status === "completed" || update.status === "failed") this.#message = "";
    this.#changed.add(known.index);
    return known.tool;
  }

  add(part: ReplyPart | Tool): number {
    // What was held back of the part before can be shown now.
    if (this.last >= 0) this.#changed.add(this.last);
    this.#parts.push(part);
    this.#changed.add(this.last);
    return this.last;
  }

  touch(tool: Tool): void {
    this.#changed.add(this.#parts.lastIndexOf(tool));
  }

  /** The parts that have changed since this was last asked and, for the last time, the one that was growing. */
  takeChanges(final: boolean): PlacedPart[] {
    if (final) this.#changed.add(this.last);
    const indexes = [...this.#changed].sort((a, b) => a - b);
    this.#changed.clear();
    return indexes.flatMap((index) => {
      const part = this.#parts[index];
      return part ? { index, part: part instanceof Tool ? part.part : part } : [];
    });
  }

  #chunk({ sessionUpdate, content, messageId }: Chunk): void {
    const kind = sessionUpdate === "agent_message_chunk" ? "text" : "thought";
    const text = content.text ?? `(${content.type} not shown)`;
    const [last, isSame] = [this.#parts.at(-1), (messageId ?? undefined) === this.#message];
    this.#message = messageId ?? undefined;
    if (!isSame || !messageId) this.#places.after = undefined;
    if (last && "text" in last && last.kind === kind && isSame && !isFull(last.text)) {
      last.text += text;
      this.#changed.add(this.last);
    } else if (text) this.add({ kind, text });
  }

  #cursor({ cursorId, anchor, capabilities }: CursorUpdate): void {
    if (capabilities?.fork) this.#forkable.add(cursorId);
    else if (capabilities !== undefined) this.#forkable.delete(cursorId);
    if (anchor?.position === "after") this.#places.after = cursorId;
    else if (anchor?.position === "before" && anchor.type === "user_message")
      this.#places.before ??= cursorId;
  }
}

/** A part ends at a line's end if it can, so that no secret lies across two. */
function isFull(text: string): boolean {
  return text.length > LONGEST_TEXT && (text.endsWith("\n") || text.length > 1.5 * LONGEST_TEXT);
}
