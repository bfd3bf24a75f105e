/** What these act on does not change under them, so pressing one again and again is meant. */
const REPEATS = "[aria-expanded], [data-repeats] *";

/**
 * One gesture does one thing. A button's work moves the next button under the pointer or into the focus, so the rest
 * of a double click, and of a held key, goes nowhere.
 */
export function ignoreEchoes(): void {
  let beganOnButton = false;
  const onMouse = (event: MouseEvent): void => {
    if (event.detail <= 1) beganOnButton = isOnButton(event);
    else if (beganOnButton || isOnButton(event)) swallow(event);
  };
  const onKey = (event: KeyboardEvent): void => {
    if (event.repeat && (event.key === "Enter" || event.key === " ") && isOnButton(event)) swallow(event);
  };
  addEventListener("mousedown", onMouse, true);
  addEventListener("click", onMouse, true);
  addEventListener("keydown", onKey, true);
}

function isOnButton({ target }: Event): boolean {
  return target instanceof Element && target.closest("button")?.matches(REPEATS) === false;
}

function swallow(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}
