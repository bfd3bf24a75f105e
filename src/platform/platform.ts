import type { Server } from "node:net";

export type Variables = Record<string, string | undefined>;
/** A path as the file system takes it. */
export type NativePath = string | Buffer;
export type CommandLine = [program: string, ...args: string[]];

/** All that keepundo does differently on Linux, macOS and Windows. */
export interface Platform {
  processes: Processes;
  programs: Programs;
  files: Files;
  socket: Socket;
  desktop: Desktop;
  watching: Watching;
}

export interface Processes {
  /** Whether a child that is spawned `detached` leads a group, which can be signalled as one. */
  hasGroups: boolean;
  /** Whether `lineage` has to start a program, and so is too slow to ask at every hook. */
  isLookupSlow: boolean;
  /** A process and those above it, as far as they can be seen. */
  lineage(pid: number): NamedProcess[];
  /** How a process was started. Nothing where that cannot be told. */
  invocation(pid: number): Invocation | undefined;
  /** Whether a process has ended, and is still listed only because nobody has collected it. */
  isZombie(pid: number): boolean;
  /** The user's processes that have one of these `NAME=value` in their environment. It fails where that cannot be told. */
  withVariable(assignments: string[]): Promise<RunningProcess[]>;
  /** Signals a child and all that it has started. Where there are groups, the child must lead one. */
  endTree(pid: number, signal: NodeJS.Signals): void;
  /** Stops our whole job, as Ctrl+Z does. Missing where shells have no jobs. */
  suspend?: () => void;
  /** Missing where other processes' work cannot be followed cheaply. */
  activity?: Activity;
}

export interface Activity {
  /** Stands for this moment. */
  mark(): number;
  /** The processes that have started since a mark and still live, parents mostly first; a test for the ended ones too; and the mark of now. */
  startedSince(mark: number): { alive: ProcessPlace[]; isNew: (pid: number) => boolean; mark: number };
  /** Nothing once it has ended. */
  placeOf(pid: number): ProcessPlace | undefined;
  /** How many bytes it has written, with those of its children that have ended. */
  writesOf(pid: number): { anywhere: number; toDisk: number };
  /** `waitsForEvents`: it has a socket, or watches files. */
  openIn(pid: number): { forWriting: string[]; waitsForEvents: boolean };
}

export interface ProcessPlace {
  pid: number;
  parent: number;
  session: number;
  /** Its current folder, if we may know. */
  folder: string | undefined;
}

export interface NamedProcess {
  pid: number;
  /** Of its program, without a folder or `.exe`. */
  name: string;
}

export interface Invocation {
  words: string[];
  /** Whether the words were guessed from one line, so that an argument with spaces has become several. */
  isSplitAtSpaces: boolean;
  onTerminal: boolean;
}

export interface RunningProcess {
  pid: number;
  parent: number;
  /** How long it has run, as `ps` writes it. */
  age: string;
  command: string;
}

export interface Programs {
  /** What the system searches when PATH is not set. No project holds these. */
  systemFolders: string[];
  /** Whether the system looks for a bare name in the current folder, ahead of PATH. */
  searchesCurrentFolder: boolean;
  /** Variables that keep the system's shell from doing so. */
  notInCurrentFolder: Variables;
  /** The name that PATH has in a copy of the environment. */
  pathKey(env: Variables): string;
  foldersIn(path: string): string[];
  /** The names that a program's file may have. */
  fileNames(program: string): string[];
  /** A path as one word for the system's shell. */
  shellWord(path: string): string;
  /** A word as it is typed in the shells that people use here. */
  printedWord(word: string): string;
  /** Whether every machine has `/bin/sh`. */
  hasPosixShell: boolean;
  /** A Perl that every machine has, and whose sockets take Linux's numbers. */
  perl?: string;
  /** The folder below which desktop programs keep the user's settings. */
  userSettings(env: Variables, home: string): string;
  /** The folder in which an administrator puts a program's settings, given its name on Linux and its name elsewhere. */
  managedSettings(names: { linux: string; elsewhere: string }): string;
}

export interface Files {
  /** Whether disks usually take names that differ only in case for one. */
  foldsCase: boolean;
  /** Whether a file's mode says if it can be run. */
  hasExecutableBit: boolean;
  /** Whether a file that is open cannot be removed, nor its folder moved. */
  pinsOpenFiles: boolean;
  /** Where programs put scratch files, besides the folder that the environment names. */
  sharedTemporaryFolders: string[];
  /** Where worktrees go, if the usual data folder is no place to build in. */
  worktrees?: (home: string) => string;
  /** Does something to a file, and tries again for a while if that fails because another program has it open. */
  patiently: <T>(work: () => T) => T;
  /** Renames patiently, over any file that has the name. `beforeRetry` throws if the rename is no longer wanted. */
  rename: (from: NativePath, to: NativePath, beforeRetry?: () => void) => void;
  /** Passes on extended attributes and ACLs where the system allows. It may also set the mode and bytes of `to`. */
  copyAttributes(pairs: [from: NativePath, to: NativePath][]): Promise<void>;
  /**
   * For each file, the reason to leave it if a process may have it open for writing. Processes are listed once, however
   * many files there are. Those of other users may not be seen.
   */
  writersOf(files: NativePath[]): Promise<(string | undefined)[]>;
}

/** The daemon's socket. It is known by a file, which is there for as long as the daemon listens. */
export interface Socket {
  fileIn(data: string): string;
  /** Listens where only this user can connect. The file's folder must be there, and private. */
  listen(server: Server, file: string): void;
  /** Stops listening, and removes the file at once, so that the next daemon waits its turn. */
  close(server: Server): void;
  /** What to connect to. It throws `ENOENT` if no daemon has left the file, and refuses another user's. */
  addressOf(file: string): string;
}

export interface Desktop {
  /** For a user who has named none. */
  editor: string;
  pager?: string;
  /** The command that shows an address, if there is a screen for it. */
  opener(env: Variables): CommandLine | undefined;
  /** The command that shows a notification, and the variables that it needs. */
  notifier(title: string, body: string): { command: CommandLine; env: Variables };
}

/** What Node's `fs.watch` can be trusted for. docs/contributing/platforms.md gives the reasons. */
export interface Watching {
  /** Whether one watch hears a folder's own entries, or all that lies below it. */
  reach: "folder" | "tree";
  /** Whether every change is known to be reported in order, under its exact name, unless there is a burst. */
  isProved: boolean;
  /** Between the names in a reported path. */
  separator: string;
  /** Why nothing can be watched in a folder, if that is so. */
  refusal(root: string): string | undefined;
  /** The limit of the system's that an error's code stands for. */
  limitBehind?(code: string): string | undefined;
  /** After this many events, some may have been dropped in silence. */
  burst(): number;
  /** A workspace that is scanned in fewer milliseconds is not watched. */
  worthFrom: number;
  /** By how many milliseconds a file's times can lag behind the clock. */
  clockLag: number;
  /** Whenever a watch begins or ends, all the others in its thread are deaf for a moment. */
  sharesStream?: true;
  /** A folder is reported as changed whenever it is listed, or an entry in it is made or removed. */
  reportsFolderTimes?: true;
}
