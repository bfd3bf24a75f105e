import type { ComponentChildren, VNode } from "preact";
import { Icon, type IconName } from "./icon.tsx";

interface ButtonProps {
  onClick: () => void;
  tone?: "primary" | "danger" | "quiet";
  icon?: IconName;
  /** The key that does the same. */
  keys?: string;
  /** A fuller name, for where the text alone does not say what it acts on. */
  label?: string;
  disabled?: boolean;
  /** It takes the focus when its dialog opens. */
  first?: boolean;
  children: ComponentChildren;
}

export function Button({ tone, icon, keys, label, first, children, ...rest }: ButtonProps): VNode {
  return (
    <button
      type="button"
      class="button"
      data-tone={tone}
      data-first={first || undefined}
      aria-label={label}
      aria-keyshortcuts={keys}
      {...rest}
    >
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}

interface IconButtonProps {
  icon: IconName;
  label: string;
  onClick: () => void;
  expanded?: boolean;
}

export function IconButton({ icon, label, onClick, expanded }: IconButtonProps): VNode {
  return (
    <button
      type="button"
      class="button icon-only"
      aria-label={label}
      title={label}
      aria-expanded={expanded}
      onClick={onClick}
    >
      <Icon name={icon} />
    </button>
  );
}

const KEY_NAMES: Record<string, string> = {
  Mod: navigator.userAgent.includes("Mac") ? "⌘" : "Ctrl",
  ArrowDown: "↓",
  ArrowUp: "↑",
  ArrowLeft: "←",
  ArrowRight: "→",
  Escape: "Esc",
};

export function Keys({ keys }: { keys: string }): VNode {
  return (
    <kbd>
      {keys
        .split("+")
        .map((key) => KEY_NAMES[key] ?? key)
        .join(" ")}
    </kbd>
  );
}
