/**
 * Keeps a conversation out of Cline's hub, the one process that may run all of a user's conversations. The hub would
 * not see our variables or, if we started it, would keep them for the user's own conversations.
 */
export const WITHOUT_HUB: Record<string, string> = { CLINE_SESSION_BACKEND_MODE: "local" };
