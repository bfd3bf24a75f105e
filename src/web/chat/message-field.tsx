import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { FaultData } from "../../fault.ts";
import { Prose, Warning } from "../parts/states.tsx";

interface Props {
  label: string;
  text: string;
  fault: FaultData | undefined;
  /** It takes the focus when it appears. */
  first?: boolean;
  onText: (text: string) => void;
  onSend: () => void;
  onEscape?: () => void;
  /** The row under the text. */
  children: ComponentChildren;
}

/** A message being written. Enter sends it, and Shift+Enter starts a line. */
export function MessageField({
  label,
  text,
  fault,
  first,
  onText,
  onSend,
  onEscape,
  children,
}: Props): VNode {
  const field = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => {
    if (first) field.current?.focus();
  }, []);
  const onKeyDown = (event: KeyboardEvent): void => {
    // With an input method, Enter only confirms a word.
    const sends = event.key === "Enter" && !event.shiftKey && !event.isComposing;
    const run = sends ? onSend : event.key === "Escape" ? onEscape : undefined;
    if (run) event.preventDefault();
    run?.();
  };
  return (
    <div class="message">
      {fault && (
        <div role="alert">
          <Warning>
            <Prose text={`${fault.message} ${fault.hint}`} />
          </Warning>
        </div>
      )}
      <textarea
        ref={field}
        rows={2}
        data-first={first || undefined}
        aria-label={label}
        placeholder={label}
        value={text}
        onInput={({ currentTarget }) => onText(currentTarget.value)}
        onKeyDown={onKeyDown}
      />
      <div class="message-tools">{children}</div>
    </div>
  );
}
