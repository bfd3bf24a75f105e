import { aProject } from "./project.ts";

/** A turn that edits a.txt and runs tests, during which the person saves NOTES.md and the tests write out.txt. */
export async function aTurnWithSaves() {
  const project = await aProject({ "a.txt": "a\n", "NOTES.md": "notes\n" });
  const workspace = await project.open();
  const thread = "agent";
  await workspace.beginCall({ thread, id: "edit", tool: "Edit", paths: ["a.txt"] });
  project.write("a.txt", "agent\n");
  await workspace.endCall({ thread, id: "edit" });
  await workspace.beginCall({ thread, id: "tests", tool: "Bash", command: "npm test", attended: {} });
  await project.person("echo mine >> NOTES.md; echo output > out.txt");
  await workspace.endCall({ thread, id: "tests" });
  await workspace.endTurn({ thread });
  return {
    ...project,
    state: () => [project.read("a.txt"), project.read("NOTES.md"), project.exists("out.txt")],
  };
}
