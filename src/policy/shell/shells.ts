/** The languages that a command line is read in. `bash` stands for `sh` and `zsh` too. */
export const SHELLS = ["bash", "powershell", "cmd"] as const;

export type Shell = (typeof SHELLS)[number];
