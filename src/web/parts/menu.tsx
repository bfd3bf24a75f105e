import type { ComponentChildren, VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { Icon } from "./icon.tsx";

interface Props {
  label: string;
  /** Show the label, not three dots. */
  named?: boolean;
  children: ComponentChildren;
}

/** Controls that drop down from a button. A button among them closes it; a choice leaves it open. */
export function Menu({ label, named, children }: Props): VNode {
  const [open, setOpen] = useState(false);
  const element = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (!open) return undefined;
    const leave = ({ target }: Event): void =>
      setOpen(target instanceof Node && element.current?.contains(target) === true);
    const listening = new AbortController();
    for (const type of ["pointerdown", "focusin"]) addEventListener(type, leave, listening);
    return () => listening.abort();
  }, [open]);

  const close = (): void => {
    setOpen(false);
    element.current?.querySelector("button")?.focus();
  };
  const onKeyDown = (event: KeyboardEvent): void => {
    if (!open || event.key !== "Escape") return;
    event.preventDefault();
    close();
  };
  return (
    <div class="menu" ref={element} onKeyDown={onKeyDown}>
      <button
        type="button"
        class={named ? "button" : "button icon-only"}
        aria-label={label}
        aria-expanded={open}
        onClick={() => setOpen(!open)}
      >
        {named && label}
        <Icon name={named ? "down" : "more"} />
      </button>
      {open && (
        <div
          class="menu-card"
          onClick={({ target }) => target instanceof Element && target.closest("button") && close()}
        >
          {children}
        </div>
      )}
    </div>
  );
}
