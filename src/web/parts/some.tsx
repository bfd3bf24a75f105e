import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { figure } from "../../text.ts";
import { Button } from "./button.tsx";

interface Props<T> {
  of: T[];
  first: number;
  class?: string;
  children: (item: T) => VNode;
}

const STEP = 200;

/** The start of a list that may be very long, and a button for more of it. */
export function Some<T>({ of: items, first, class: name, children }: Props<T>): VNode | null {
  const [count, setCount] = useState(first);
  if (items.length === 0) return null;
  return (
    <ul class={name}>
      {items.slice(0, count).map(children)}
      {items.length > count && (
        <li class="more">
          <Button tone="quiet" icon="down" onClick={() => setCount(count + STEP)}>
            {figure(items.length - count)} more
          </Button>
        </li>
      )}
    </ul>
  );
}
