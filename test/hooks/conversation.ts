import { numbered } from "../support/project.ts";
import { withClaude } from "./machine.ts";

/** A project in which an attached agent has had two turns. The agent is not installed, so its forks are replays. */
export async function aConversation() {
  const machine = await withClaude({ "a.txt": numbered(30) });
  /** One turn. Gives what the agent was told with its prompt. */
  async function say(prompt: string, command?: string, session_id = "s") {
    const { stdout } = await machine.fire("UserPromptSubmit", { session_id, prompt });
    if (command) await machine.bash(command);
    await machine.fire("Stop", { session_id });
    return stdout && String(JSON.parse(stdout).hookSpecificOutput.additionalContext);
  }
  await say("shout the third line", "sed -i 's/^line 3$/THREE/' a.txt");
  await say("add a script", "echo 'touch b.txt' > make.sh && sh make.sh");
  return { ...machine, say };
}
