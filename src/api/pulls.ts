// `POST /pulls/<call>`, on the socket and from the page, with the envelope of `/api/<method>`. Each contacts GitHub.

export type { PullAnswers, PullCall } from "../engine/pulls/calls.ts";
export type { PullRequests } from "../engine/pulls/requests.ts";
