import { storedSingly } from "./forgetting.ts";
import { linksOf, ownGuestsOf } from "./links.ts";
import { describeForGuest, joinTurn, noteGuest, noteUncovered } from "./recording/joining.ts";
import { hasWorkAfter, noteAction, previousTurn, standingAction, turnState } from "./reviewing/probes.ts";

/** Each is about one workspace. `library/whole-turns.ts` lists the calls that use them to work in several. */
export const PART_CALLS = {
  linksOf,
  ownGuestsOf,
  storedSingly,
  describeForGuest,
  joinTurn,
  noteGuest,
  noteUncovered,
  previousTurn,
  turnState,
  hasWorkAfter,
  standingAction,
  noteAction,
};
