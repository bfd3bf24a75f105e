import { ProcessTerminal } from "@earendil-works/pi-tui";
import { platform } from "../../platform/index.ts";
import { type Input, inputOf } from "./input.ts";
import { fit, type ScreenLine, type Size } from "./spans.ts";
import { type Theme, themeFor } from "./theme.ts";

const CSI = "\x1b[";
/** The other screen, and reports of clicks, drags, the wheel and the focus. */
const MODES = [1049, 1002, 1006, 1004];
const [CURSOR, WRAP, WHOLE_FRAMES] = [25, 7, 2026];
const ASK_BACKGROUND = "\x1b]11;?\x07";
const ENDINGS = ["SIGTERM", "SIGHUP", "SIGINT", "SIGQUIT"] as const;
/** How long what the terminal has already sent is waited for, so that the next program does not get it. */
const DRAIN = { most: 300, quiet: 20 };

const on = (mode: number): string => `${CSI}?${mode}h`;
const off = (mode: number): string => `${CSI}?${mode}l`;

/** The whole screen, for as long as it is ours. Law: however the process ends or stops, the terminal is left as it was found. */
export class Terminal {
  readonly device: ProcessTerminal = new ProcessTerminal();
  theme: Theme = themeFor(process.env);
  readonly #onInput: (input: Input) => void;
  readonly #onBlank: () => void;
  /** What each row shows. Missing while the screen is not ours. */
  #painted: string[] | undefined;

  /** `onBlank` hears that all must be drawn again. */
  constructor(onInput: (input: Input) => void, onBlank: () => void) {
    this.#onInput = onInput;
    this.#onBlank = onBlank;
  }

  get size(): Size {
    return { columns: this.device.columns, rows: this.device.rows };
  }

  get isOurs(): boolean {
    return this.#painted !== undefined;
  }

  take(): void {
    // In the background, this stops the process before anything is written.
    process.stdin.setRawMode(true).setRawMode(false);
    // A terminal keeps its keyboard mode for each screen, so the library sets and resets that on the other one.
    this.device.write([...MODES.map(on), off(WRAP), off(CURSOR)].join(""));
    this.device.start(
      (data) => this.#hear(data),
      () => this.repaint(),
    );
    if (!process.env.NO_COLOR) this.device.write(ASK_BACKGROUND);
    this.#painted = [];
    this.#watchProcess("on");
    this.#onBlank();
  }

  async giveBack(): Promise<void> {
    if (!this.isOurs) return;
    this.device.write(MODES.slice(1).map(off).join(""));
    await this.device.drainInput(DRAIN.most, DRAIN.quiet);
    this.#leave();
  }

  /** Lets another program have the terminal. Ctrl+C is then that program's to handle. */
  async lend<Result>(work: () => Promise<Result>): Promise<Result> {
    await this.giveBack();
    const ignore = (): void => {};
    process.on("SIGINT", ignore).on("SIGQUIT", ignore);
    try {
      return await work();
    } finally {
      process.off("SIGINT", ignore).off("SIGQUIT", ignore);
      this.take();
    }
  }

  /** Stops the whole job, as Ctrl+Z does, and goes on when the shell brings it back. */
  readonly suspend: () => void = () => {
    const { suspend } = platform.processes;
    if (suspend) void this.lend(async () => suspend());
  };

  repaint(): void {
    this.#painted &&= [];
    this.#onBlank();
  }

  /** Writes only the rows that have changed. */
  paint(frame: ScreenLine[]): void {
    const before = this.#painted;
    if (!before) return;
    const { columns, rows } = this.size;
    const lines = Array.from({ length: rows }, (_, row) => fit(frame[row] ?? [], columns));
    this.#painted = lines.map((line) => this.#encode(line));
    const changed = this.#painted.flatMap((text, row) =>
      text === before[row] ? [] : `${CSI}${row + 1}H${CSI}2K${text}`,
    );
    this.device.write(
      [on(WHOLE_FRAMES), off(CURSOR), ...changed, cursorIn(lines), off(WHOLE_FRAMES)].join(""),
    );
  }

  /** Asks the terminal to put a text on the clipboard, which works over ssh too. Some refuse. */
  copy(text: string): void {
    this.device.write(`\x1b]52;c;${Buffer.from(text).toString("base64")}\x07`);
  }

  ring(): void {
    if (this.isOurs) this.device.write("\x07");
  }

  /** Terminals disagree on the width of some characters, so the column is set again after any that is not ASCII. */
  #encode(line: ScreenLine): string {
    let column = 1;
    const pieces = line.map((each) => {
      const codes = each.styles.flatMap((style) => this.theme.codes[style] ?? []);
      const text = codes.length > 0 ? `${CSI}${codes.join(";")}m${each.text}${CSI}m` : each.text;
      column += each.width;
      return each.width === 0 ? "" : each.isAscii ? text : `${text}${CSI}${column}G`;
    });
    return pieces.join("").trimEnd();
  }

  #hear(data: string): void {
    const input = inputOf(data);
    if (input?.kind === "background") {
      this.theme = themeFor(process.env, input.background);
      this.#onBlank();
    } else if (input) this.#onInput(input);
  }

  readonly #leave = (): void => {
    if (!this.isOurs) return;
    this.#painted = undefined;
    this.#watchProcess("off");
    this.device.stop();
    this.device.write([`${CSI}m`, on(WRAP), on(CURSOR), ...MODES.toReversed().map(off)].join(""));
  };

  readonly #endBy = (signal: NodeJS.Signals): void => {
    this.#leave();
    process.kill(process.pid, signal);
  };

  #watchProcess(change: "on" | "off"): void {
    const events: NodeJS.EventEmitter = process;
    // The monitor runs before Node prints a crash, which would otherwise go with the other screen.
    for (const event of ["exit", "uncaughtExceptionMonitor"]) events[change](event, this.#leave);
    for (const signal of ENDINGS) events[change](signal, this.#endBy);
    events[change]("SIGTSTP", this.suspend);
  }
}

function cursorIn(lines: ScreenLine[]): string {
  for (const [row, line] of lines.entries()) {
    let column = 1;
    for (const { hasCursor, width } of line) {
      if (hasCursor) return `${CSI}${row + 1};${column}H${on(CURSOR)}`;
      column += width;
    }
  }
  return "";
}
