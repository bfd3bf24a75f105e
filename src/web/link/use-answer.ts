import { useLayoutEffect, useState } from "preact/hooks";
import type { PageMethod } from "../../api/page.ts";
import type { Answers, Requests } from "../../api/protocol.ts";
import { faultData, type FaultData } from "../../fault.ts";
import { call } from "./client.ts";
import { changed } from "./news.ts";

/** Neither is there while the first answer is on its way. */
export interface Live<T> {
  answer?: T;
  fault?: FaultData;
}

/** The pause between two loads, so that a busy agent's hooks never queue behind the page. */
const BREATH = 120;

/** A method's answer, asked for again whenever its workspace changes. */
export function useAnswer<M extends PageMethod>(
  root: string,
  method: M,
  request: Requests[M],
): Live<Answers[M]> {
  return useLive(root, JSON.stringify([root, method, request]), () => call(root, method, request));
}

/** In the place of a root, for an answer that no workspace can change. */
export const NO_WORKSPACE = "none";

/** Loads anew when `key` changes or `root` does; without a root, when any workspace does. One load runs at a time. */
export function useLive<T>(root: string | undefined, key: string, load: () => Promise<T>): Live<T> {
  const [live, setLive] = useState<Live<T>>({});
  useLayoutEffect(() => {
    let [wanted, running, over] = [false, false, false];
    const refresh = async (): Promise<void> => {
      wanted = true;
      if (running) return;
      for (running = true; wanted && !over; await new Promise((resolve) => setTimeout(resolve, BREATH))) {
        wanted = false;
        const next: Live<T> = await load().then(
          (answer) => ({ answer }),
          (error: unknown) => ({ fault: faultData(error) }),
        );
        // While the daemon is away, what was shown stays, under a banner.
        if (!over) setLive((last) => (next.fault?.code === "no-daemon" && last.answer ? last : next));
      }
      running = false;
    };
    void refresh();
    const stop = changed.follow((news) => (!root || !news.root || news.root === root) && void refresh());
    return () => {
      over = true;
      stop();
    };
  }, [key]);
  return live;
}

/** Loads once for each `key`, and not at all without one. The last answer stays until the next has come. */
export function useOnce<T>(key: string | undefined, load: () => Promise<T>): Live<T> & { loading: boolean } {
  const [live, setLive] = useState<Live<T> & { key?: string }>({});
  useLayoutEffect(() => {
    let over = false;
    if (key !== undefined)
      load().then(
        (answer) => over || setLive({ key, answer }),
        (error: unknown) =>
          over || setLive((last) => ({ key, answer: last.answer, fault: faultData(error) })),
      );
    return () => void (over = true);
  }, [key]);
  return { ...live, loading: live.key !== key };
}
