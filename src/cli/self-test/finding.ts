/** A `note` is worth knowing, but nothing is broken. */
export interface Finding {
  subject: string;
  state: "ok" | "note" | "fault";
  message: string;
}
