import type { PageAnswers, PageMethod } from "../../api/page.ts";
import type { Answers, Message, Requests } from "../../api/protocol.ts";
import type { ServiceCaller, Services } from "../../api/services.ts";
import { Fault, faultFrom } from "../../fault.ts";
import { Signal } from "../signal.ts";
import { diffFirst } from "./diff-first.ts";

export type ConnectionState = "open" | "lost" | "refused";

export const connection: Signal<ConnectionState> = new Signal<ConnectionState>("open");

/**
 * Takes the secret out of the address, and says whether it was a good one. It is kept in this origin's storage:
 * a cookie would go to every local port.
 */
export async function enter(): Promise<boolean> {
  const secret = new URLSearchParams(location.hash.slice(1)).get("token");
  if (!secret) return false;
  history.replaceState(null, "", location.pathname + location.search);
  // A ticket that is used up is no fault while an earlier token still works. If none does, the first call says so.
  const response = await send("/page/enter", {}, secret);
  if (response?.ok) localStorage.setItem("token", await answerOf<PageAnswers["enter"]>(response));
  return response?.ok === true;
}

export function call<M extends PageMethod>(
  root: string,
  method: M,
  request: Requests[M],
): Promise<Answers[M]> {
  return diffFirst(method, () => post(`/api/${method}`, { root, request }));
}

export function service<Name extends keyof Services>(name: Name): ServiceCaller<Name, [root: string]> {
  return (root, method, request) => post(`/${name}/${method}`, { root, request });
}

export function ask<Name extends keyof PageAnswers>(
  name: Name,
  body: object = {},
): Promise<PageAnswers[Name]> {
  return post(`/page/${name}`, body);
}

/** Gives nothing when no daemon listens. */
export function send(
  path: string,
  body: object,
  secret: string | null = localStorage.getItem("token"),
): Promise<Response | undefined> {
  const headers = { authorization: `Bearer ${secret}`, "content-type": "application/json" };
  return fetch(path, { method: "POST", headers, body: JSON.stringify(body) }).catch(() => undefined);
}

export async function post<Answer>(path: string, body: object): Promise<Answer> {
  const response = await send(path, body);
  if (response?.ok) return answerOf(response);
  if (response?.status === 401) connection.set("refused");
  throw new Fault("no-daemon", "keepundo did not answer.", "Run `keepundo` in a terminal to start it again.");
}

async function answerOf<Answer>(response: Response): Promise<Answer> {
  const message: Extract<Message<Answer>, { done: true } | { error: unknown }> = await response.json();
  if ("error" in message) throw faultFrom(message.error);
  return message.answer;
}
