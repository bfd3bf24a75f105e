// An agent's sandbox lets it read the disk, and may let it reach the socket. What it cannot do is write outside its project.
// So a client shows that it is not confined by making a file in the data folder. Law: only such a client, or a page that
// one has opened, chooses which programs the daemon runs for tryouts and language servers, and with which environment.
import { hash, randomUUID } from "node:crypto";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import type { IncomingMessage } from "node:http";
import { join } from "node:path";
import { Fault, ifReadable } from "../fault.ts";
import type { Places } from "../places.ts";

const PROOF_HEADER = "keepundo-proof";

/** The calls for which it can matter. */
const NEEDS_PROOF = /^\/(api\/setConfig|daemon\/open|diagnostics\/trust|chat\/|critic\/)/;

/** Lends `send` the headers that prove it, or none if this process cannot. The daemon checks before it answers. */
export async function withProof<T>(
  places: Places,
  path: string,
  send: (headers: Record<string, string>) => Promise<T>,
): Promise<T> {
  if (!NEEDS_PROOF.test(path)) return send({});
  const secret = randomUUID();
  const file = fileOf(places, secret);
  ifReadable(() => writeFileSync(file, "", { mode: 0o600 }));
  try {
    return await send({ [PROOF_HEADER]: secret });
  } finally {
    ifReadable(() => rmSync(file));
  }
}

export function hasProof(places: Places, { headers }: IncomingMessage): boolean {
  const secret = headers[PROOF_HEADER];
  return typeof secret === "string" && existsSync(fileOf(places, secret));
}

export function confined(what: string, { data }: Places): Fault {
  return new Fault(
    "confined",
    `Only keepundo's own commands can ${what}, and only where they can write to ${data}.`,
    "Run the command in your own terminal, outside any agent's sandbox.",
  );
}

/** Whoever lists the folder learns no secret from it. */
function fileOf({ data }: Places, secret: string): string {
  return join(data, `proof-${hash("sha256", secret)}`);
}
