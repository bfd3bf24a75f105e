/** The name of keepundo's MCP server, in every agent. */
export const SERVER_NAME = "keepundo";

export const OWN_TOOLS = [
  "changes",
  "feedback",
  "diagnostics",
  "checkpoint",
  "undo",
  "second_opinion",
] as const;

export type OwnTool = (typeof OWN_TOOLS)[number];

/** Each agent joins a server's name to a tool's in its own way. Gemini CLI may add a serial number. */
const CALLED = new RegExp(`^(?:mcp[_.]+)?${SERVER_NAME}(?:[-_./]+|: )([a-z_]+?)(?:_[\\d_]+)?$`);

/** Which of the server's tools an agent means, if any. */
export function ownToolIn(name: string): OwnTool | undefined {
  const tool = CALLED.exec(name)?.[1];
  return OWN_TOOLS.find((each) => each === tool);
}

/** The name under which a call of one is recorded, and by which the server finds the thread that is calling it. */
export function recordedName(tool: OwnTool): string {
  return `${SERVER_NAME} ${tool}`;
}
