import { readFileSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { planAskApply } from "../../src/api/act.ts";
import { diffAsOne } from "../../src/engine/views/parts.ts";
import type { ActionRequest, Workspace } from "../../src/library/index.ts";
import { aProject, numbered } from "../support/project.ts";

/** A project with a second repository beside it, `../api`, and an agent that reports its calls through the library. */
export async function twoRepositories() {
  const project = await aProject({ "a.txt": numbered(20) }, { git: true });
  await project.person(
    "mkdir ../api && cp a.txt ../api/b.txt && cd ../api && git init -q && git add -A && git commit -qm first",
  );
  const home = await project.open();
  const text = (path: string) => readFileSync(resolve(project.root, path), "utf8");
  const replace = (path: string, from: string, to: string) =>
    writeFileSync(resolve(project.root, path), text(path).replace(from, to));
  let calls = 0;

  function agent(thread: string | { agent: string; session: string } = { agent: "claude", session: "s" }) {
    const edit = async (path: string, from: string, to: string) => {
      const id = `call-${++calls}`;
      await home.beginCall({ thread, id, tool: "Edit", paths: [path] });
      replace(path, from, to);
      await home.endCall({ thread, id });
    };
    const bash = async (command: string, cwd = project.root, meanwhile = () => {}) => {
      const id = `call-${++calls}`;
      await home.beginCall({ thread, id, tool: "Bash", command, attended: { cwd }, reaches: [cwd] });
      await project.person(`cd '${cwd}' && ${command}`);
      meanwhile();
      await home.endCall({ thread, id });
    };
    const turn = async (work: () => Promise<unknown>) => {
      await home.beginTurn({ thread, prompt: "work", calls: true });
      await work();
      return home.endTurn({ thread });
    };
    return { thread, edit, bash, turn };
  }

  const api = join(project.base, "api");
  return { ...project, ...agent(), agent, home, api, text, replace, openApi: () => project.open(api) };
}

/** An action, as any client makes it when its user has said yes beforehand. */
export async function act(workspace: Workspace, request: ActionRequest) {
  const asker = { call: workspace.call.bind(workspace), skipsPlan: true, ask: async () => undefined };
  return (await planAskApply(asker as Parameters<typeof planAskApply>[0], request))!;
}

export async function pendingIn(workspace: Workspace, request = {}) {
  return diffAsOne(await workspace.diff(request)).files.map(({ path }) => path);
}
