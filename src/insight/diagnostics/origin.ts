import type { Problem } from "./problem.ts";
import type { Moment } from "./sources.ts";

/** One problem's past. Moments are named by their places in the list. */
export interface Witness {
  /** Whether it was there. Nothing if that cannot be found out. */
  wasThere(moment: number): Promise<boolean | undefined>;
  /** Whether asking costs nothing. */
  knows(moment: number): boolean;
}

/** How many of the thread's steps are searched for a problem that someone's undo may have brought back. */
const LOOK_BACK = 8;

/** Finds by bisection the change across which a problem appeared. It is there at the last moment. */
export async function originOf(
  moments: Moment[],
  witness: Witness,
): Promise<Pick<Problem, "origin" | "cause">> {
  const atFirst = await witness.wasThere(0);
  if (atFirst !== false) return { origin: atFirst ? "before" : "unknown" };

  let [absent, present] = [0, moments.length - 1];
  for (let budget = LOOK_BACK; ;) {
    while (present - absent > 1) {
      const probe = probeBetween(absent, present, witness);
      const wasThere = await witness.wasThere(probe);
      if (wasThere === undefined) return { origin: "unknown" };
      if (wasThere) present = probe;
      else absent = probe;
    }
    const { cause, unsure } = moments[present] ?? {};
    if (cause) return unsure ? { origin: "unknown" } : { origin: "thread", cause };

    // It is still the thread's if the thread made it earlier, and an undo or git only brought it back.
    present = absent - 1;
    while (present > 0 && budget-- > 0 && !(await witness.wasThere(present))) present--;
    if (present <= 0 || budget < 0) return { origin: "others" };
    absent = 0;
  }
}

function probeBetween(absent: number, present: number, witness: Witness): number {
  const middle = (absent + present) >> 1;
  for (let away = 0; middle + away < present; away++) {
    if (witness.knows(middle + away)) return middle + away;
    if (middle - away > absent && witness.knows(middle - away)) return middle - away;
  }
  return middle;
}
