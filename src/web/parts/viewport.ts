export interface Row {
  /** The same for the same content, wherever in the list it has moved. */
  key: string;
  /** A guess, until the row has been drawn and measured. */
  height: number;
}

/** Where every row of a long list lies. Law: when rows come, go or change height, what is in view stays where it is. */
export class Viewport<R extends Row> {
  rows: R[] = [];
  top = 0;
  height: number = innerHeight;
  #tops = new Float64Array(1);
  readonly #measured = new Map<string, number>();
  readonly #isHeading: ((row: R) => boolean) | undefined;
  #lastHeading = 0;

  constructor(isHeading?: (row: R) => boolean) {
    this.#isHeading = isHeading;
  }

  /** A list that scrolls has room at its end for the last heading to reach the top. */
  get total(): number {
    const end = this.topOf(this.rows.length);
    return end > this.height ? Math.max(end, this.topOf(this.#lastHeading) + this.height) : end;
  }

  topOf(index: number): number {
    return this.#tops[index] ?? 0;
  }

  /** The indexes of the rows in view or within `margin` of it, the last one not included. */
  range(margin = 0): [from: number, to: number] {
    return [
      this.indexAt(this.top - margin),
      Math.min(this.indexAt(this.top + this.height + margin) + 1, this.rows.length),
    ];
  }

  indexAt(offset: number): number {
    let [low, high] = [0, this.rows.length - 1];
    while (low < high) {
      const middle = Math.ceil((low + high) / 2);
      if (this.topOf(middle) <= offset) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  setRows(rows: R[]): void {
    const [from, to] = this.range();
    const anchors = new Map(
      this.rows.slice(from, to).map(({ key }, index) => [key, this.topOf(from + index) - this.top]),
    );
    this.rows = rows;
    this.#lastHeading = this.#isHeading ? rows.findLastIndex(this.#isHeading) : 0;
    this.#tops = new Float64Array(rows.length + 1);
    rows.forEach(
      ({ key, height }, index) =>
        (this.#tops[index + 1] = this.topOf(index) + (this.#measured.get(key) ?? height)),
    );
    const anchor = rows.findIndex(({ key }) => anchors.has(key));
    this.scrollTo(anchor < 0 ? this.top : this.topOf(anchor) - (anchors.get(rows[anchor]?.key ?? "") ?? 0));
  }

  /** Takes the true heights of the rows from `first` on. Says whether any was news. */
  measure(first: number, heights: number[]): boolean {
    let news = false;
    heights.forEach((height, offset) => {
      const index = first + offset;
      const row = this.rows[index];
      if (!row || Math.abs(this.topOf(index + 1) - this.topOf(index) - height) < 0.5) return;
      this.#measured.set(row.key, height);
      news = true;
    });
    if (news) this.setRows(this.rows);
    return news;
  }

  /** Brings a row to the top, just into view, or to where it is easily read. Says whether there is such a row. */
  reveal(key: string, where: "top" | "nearest" | "reading"): boolean {
    const index = this.rows.findIndex((row) => row.key === key);
    if (index < 0) return false;
    const [start, end] = [this.topOf(index), this.topOf(index + 1)];
    const depth = (start - this.top) / this.height;
    if (where === "top") this.scrollTo(start);
    else if (where === "nearest") this.scrollTo(Math.min(start, Math.max(this.top, end - this.height)));
    else if (depth < 0.08 || depth > 0.6) this.scrollTo(start - this.height * 0.2);
    return true;
  }

  scrollTo(top: number): void {
    this.top = Math.max(0, Math.min(top, this.total - this.height));
  }
}
