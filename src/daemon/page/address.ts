import { hash, randomBytes } from "node:crypto";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { Fault, systemCode } from "../../fault.ts";
import { platform } from "../../platform/index.ts";

export const LOOPBACK = "127.0.0.1";

const TOKENS_KEPT = 20;

/**
 * The page's port and tokens. They outlive the daemon, so that an open page finds the next one. An agent in a sandbox can
 * read the file, so it holds only the tokens' digests, and each daemon gives out a token of its own.
 */
export class PageAddress {
  readonly port: number;
  readonly #data: string;
  readonly #digests: string[];
  #token: string | undefined;

  constructor(data: string, port: number, digests: string[] = []) {
    [this.#data, this.port, this.#digests] = [data, port, digests];
  }

  accepts(token: string): boolean {
    return this.#digests.includes(hash("sha256", token));
  }

  giveToken(): string {
    if (this.#token) return this.#token;
    this.#token = newSecret();
    this.#digests.push(hash("sha256", this.#token));
    this.save();
    return this.#token;
  }

  save(): void {
    const file = fileIn(this.#data);
    try {
      writeFileSync(`${file}.new`, `${[this.port, ...this.#digests.slice(-TOKENS_KEPT)].join(" ")}\n`, {
        mode: 0o600,
      });
      platform.files.rename(`${file}.new`, file);
    } catch (error) {
      // On a full disk the page still opens, and lasts as long as this daemon.
      if (systemCode(error) !== "ENOSPC") throw error;
    }
  }
}

export function newSecret(): string {
  return randomBytes(24).toString("hex");
}

export function hasAddress(data: string): boolean {
  return existsSync(fileIn(data));
}

/** Listens where the last daemon did. Whoever has taken that port may have seen the token, so then both are new. */
export async function listen(server: Server, data: string): Promise<PageAddress> {
  const last = lastAddress(data);
  if (last && (await listensOn(server, last.port))) return last;
  await once(server.listen(0, LOOPBACK), "listening");
  return newAddress(server, data);
}

/** Listens on a port that the user has chosen. Pages that are left at the old port send their token there, so that is new too. */
export async function listenOn(server: Server, data: string, port: number): Promise<PageAddress> {
  if (await listensOn(server, port)) return newAddress(server, data);
  throw new Fault("failed", `Port ${port} is taken, or not yours to use.`, "Give --port another.");
}

async function listensOn(server: Server, port: number): Promise<boolean> {
  try {
    await once(server.listen(port, LOOPBACK), "listening");
    return true;
  } catch (error) {
    if (["EADDRINUSE", "EACCES"].includes(systemCode(error) ?? "")) return false;
    throw error;
  }
}

function newAddress(server: Server, data: string): PageAddress {
  const address = new PageAddress(data, (server.address() as AddressInfo).port);
  address.save();
  return address;
}

function lastAddress(data: string): PageAddress | undefined {
  const [, port, digests] =
    /^(\d{1,5}) (\w{64}(?: \w{64})*)$/m.exec(hasAddress(data) ? readFileSync(fileIn(data), "utf8") : "") ??
    [];
  return digests ? new PageAddress(data, Number(port), digests.split(" ")) : undefined;
}

function fileIn(data: string): string {
  return join(data, "page-address");
}
