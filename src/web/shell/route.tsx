import type { ComponentChildren, VNode } from "preact";
import { Cell } from "../cell.ts";

export const address: Cell<URL> = new Cell(new URL(location.href));

addEventListener("popstate", () => address.set(new URL(location.href)));

export function go(to: string, { replace = false }: { replace?: boolean } = {}): void {
  history[replace ? "replaceState" : "pushState"](null, "", to);
  address.set(new URL(location.href));
}

export type Query = Record<string, string | number | undefined>;

export function withQuery(path: string, query: Query): string {
  const given = Object.entries(query).flatMap(([name, value]) =>
    value === undefined ? [] : [[name, String(value)]],
  );
  return given.length > 0 ? `${path}?${new URLSearchParams(given)}` : path;
}

export function threadAddress(id: string, screen: "" | "/diff" | "/files" = "", query: Query = {}): string {
  return withQuery(`/thread/${id}${screen}`, query);
}

interface LinkProps {
  to: string;
  class?: string;
  /** For a link that shows only an icon. */
  label?: string;
  current?: boolean;
  children: ComponentChildren;
}

export function Link({ to, label, current, ...rest }: LinkProps): VNode {
  const follow = (event: MouseEvent): void => {
    if (event.metaKey || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    go(to);
  };
  return (
    <a
      href={to}
      onClick={follow}
      aria-label={label}
      title={label}
      aria-current={current ? "page" : undefined}
      {...rest}
    />
  );
}
