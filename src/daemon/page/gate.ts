import type { IncomingMessage } from "node:http";
import { type PageAddress, LOOPBACK, newSecret } from "./address.ts";

const TICKET_LASTS = 5 * 60_000;

/** Sent with every answer. The page may load and call only its own origin, and may not turn text into markup. */
export const SAFETY_HEADERS: Map<string, string> = new Map([
  [
    "content-security-policy",
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; " +
      "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
  ],
  ["cross-origin-opener-policy", "same-origin"],
  ["cross-origin-resource-policy", "same-origin"],
  ["referrer-policy", "no-referrer"],
  ["x-content-type-options", "nosniff"],
  ["cache-control", "no-store"],
]);

/** Says who may talk to the page's server. */
export class Gate {
  readonly address: PageAddress;
  readonly #tickets = new Map<string, number>();

  constructor(address: PageAddress) {
    this.address = address;
  }

  /** Host keeps out a site whose name was pointed at this machine, and Origin one that calls across. */
  isOwnOrigin({ headers: { host, origin } }: IncomingMessage): boolean {
    const hosts = [LOOPBACK, "localhost"].map((name) => `${name}:${this.address.port}`);
    return hosts.includes(host ?? "") && (origin === undefined || origin === `http://${host}`);
  }

  hasToken(request: IncomingMessage): boolean {
    return this.address.accepts(secretOf(request));
  }

  issueTicket(): string {
    const ticket = newSecret();
    this.#tickets.set(ticket, Date.now() + TICKET_LASTS);
    return ticket;
  }

  takeTicket(request: IncomingMessage): boolean {
    const until = this.#tickets.get(secretOf(request)) ?? 0;
    return this.#tickets.delete(secretOf(request)) && Date.now() < until;
  }
}

function secretOf({ headers }: IncomingMessage): string {
  return headers.authorization?.replace(/^Bearer /, "") ?? "";
}
