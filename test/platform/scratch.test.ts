import { expect, test, vi } from "vitest";
import { aProject } from "../support/project.ts";

test.runIf(process.platform !== "win32")(
  "a redirect into the shared temporary folder is scratch, though the user has a folder of their own, as on a Mac",
  async () => {
    const project = await aProject();
    vi.stubEnv("TMPDIR", project.env.HOME);
    const workspace = await project.open();
    const call = { thread: "agent", id: "1" };
    const elsewhere = project.path("../elsewhere.log");
    await workspace.beginTurn({ thread: "agent", calls: true });
    await workspace.beginCall({ ...call, tool: "bash", reaches: ["/tmp/build.log", elsewhere] });
    await workspace.endCall(call);
    expect((await workspace.endTurn({ thread: "agent" })).notCovered).toMatchObject([{ path: elsewhere }]);
  },
);
