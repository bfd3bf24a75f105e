import type { CriticAnswers, CriticCall, CriticRequests } from "../../api/critic.ts";
import { attempt } from "../actions/act.ts";
import { post } from "../link/client.ts";
import { tell } from "../shell/toast.tsx";

export function critic<C extends Exclude<CriticCall, "consult">>(
  root: string,
  call: C,
  request: CriticRequests[C],
): Promise<CriticAnswers[C]> {
  return post(`/critic/${call}`, { root, request });
}

export function forward(root: string, request: CriticRequests["forward"]): Promise<boolean> {
  return attempt(
    root,
    critic(root, "forward", request).then(({ delivery }) => tell({ text: delivery })),
  );
}
