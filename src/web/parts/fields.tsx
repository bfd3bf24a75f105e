import type { ComponentChildren, VNode } from "preact";
import { useId } from "preact/hooks";

interface Field<T> {
  label: string;
  hint?: string;
  value: T;
  onChange: (value: T) => void;
}

/** Ctrl+Enter, or ⌘ Enter, sends what has been typed. */
export function isSubmit({ key, ctrlKey, metaKey }: KeyboardEvent): boolean {
  return key === "Enter" && (ctrlKey || metaKey);
}

export function Switch({ label, hint, value, onChange }: Field<boolean>): VNode {
  return (
    <label class="field">
      <Caption label={label} hint={hint} />
      <input
        type="checkbox"
        role="switch"
        checked={value}
        onChange={({ currentTarget }) => onChange(currentTarget.checked)}
      />
    </label>
  );
}

export function Choice<T extends string>({
  label,
  hint,
  ...rest
}: Field<T> & { options: [T, string][] }): VNode {
  return (
    <div class="field">
      <Caption label={label} hint={hint} />
      <Segments label={label} {...rest} />
    </div>
  );
}

export function Segments<T extends string>({
  label,
  value,
  options,
  onChange,
}: Field<T> & { options: [T, string][] }): VNode {
  const group = useId();
  return (
    <div class="segments" role="radiogroup" aria-label={label}>
      {options.map(([option, text]) => (
        <label>
          <input type="radio" name={group} checked={option === value} onChange={() => onChange(option)} />
          {text}
        </label>
      ))}
    </div>
  );
}

export function Fact({
  children,
  ...caption
}: {
  label: string;
  hint?: string;
  children: ComponentChildren;
}): VNode {
  return (
    <div class="field">
      <Caption {...caption} />
      {children}
    </div>
  );
}

function Caption({ label, hint }: { label: string; hint?: string }): VNode {
  return (
    <span class="caption">
      {label}
      {hint && <small>{hint}</small>}
    </span>
  );
}
