import axe from "axe-core";
import type { Tab } from "./tab.ts";

const WCAG_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"];

/** What axe finds wrong with the screen in either theme, and whether it overflows its window. */
export async function faultsOf({ page }: Tab) {
  const faults: string[] = [];
  if (!(await page.evaluate("'axe' in window"))) await page.evaluate(axe.source);
  for (const colorScheme of ["light", "dark"] as const) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate<axe.AxeResults>(
      `axe.run(${JSON.stringify({ runOnly: WCAG_AA, resultTypes: ["violations"] })})`,
    );
    for (const { id, nodes } of violations)
      faults.push(
        ...nodes.map(({ html, failureSummary }) => `${colorScheme} ${id} ${html} ${failureSummary}`),
      );
  }
  if (await page.evaluate("document.body.scrollWidth > innerWidth")) faults.push("it overflows");
  return faults;
}
