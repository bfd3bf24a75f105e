import { randomBytes } from "node:crypto";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { z } from "zod";
import { type Forking, messageAt, withAgent } from "../forking.ts";

const Session = z.object({ id: z.string() });
const Messages = z.array(
  z.object({
    info: z.object({ id: z.string(), role: z.string() }),
    parts: z.array(z.object({ text: z.string().optional() })),
  }),
);

export const forking: Forking = {
  cut(point, launch) {
    // The server runs commands for whoever reaches its port.
    const password = randomBytes(24).toString("hex");
    const env = { ...launch.env, OPENCODE_SERVER_USERNAME: "keepundo", OPENCODE_SERVER_PASSWORD: password };
    const args = ["serve", "--pure", "--hostname", "127.0.0.1", "--port", "0"];
    return withAgent({ ...launch, env }, args, async (server, signal) => {
      const base = `${await addressIn(server.stdout)}/session/${encodeURIComponent(point.session)}`;
      const headers = {
        authorization: `Basic ${btoa(`keepundo:${password}`)}`,
        "content-type": "application/json",
      };
      const ask = async (path: string, body?: object): Promise<unknown> => {
        const request = body ? { method: "POST", body: JSON.stringify(body) } : {};
        const response = await fetch(base + path, { ...request, headers, signal });
        if (!response.ok) throw new Error(`its server answered ${response.status}`);
        return response.json();
      };
      const said = Messages.parse(await ask("/message"))
        .filter(({ info }) => info.role === "user")
        .map(({ info, parts }) => ({
          id: info.id,
          text: parts.flatMap(({ text }) => text ?? []).join("\n"),
        }));
      // Given a message that it does not have, OpenCode would copy the whole conversation.
      const messageID = point.turn && messageAt(point, said).id;
      return { session: Session.parse(await ask("/fork", { messageID })).id };
    });
  },
  resume: (session) => ["--session", session],
};

async function addressIn(output: Readable): Promise<string> {
  for await (const line of createInterface({ input: output })) {
    const address = /http:\/\/127\.0\.0\.1:\d+/.exec(line)?.[0];
    if (address) return address;
  }
  throw new Error("its server did not start");
}
