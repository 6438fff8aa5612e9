// A control that removes itself, or leads to another view, would leave the keyboard's focus nowhere.
// The focus goes to the nearest thing that held the control, and not to another control, which a second Enter would press.

/** The focused element, and then each that holds it. */
let holders: HTMLElement[] = [];

function recover(): void {
  if (document.activeElement !== document.body || holders[0]?.isConnected !== false) return;
  const holder = holders.find((each) => each.isConnected);
  if (!holder) return;
  if (!holder.hasAttribute("tabindex")) {
    holder.tabIndex = -1;
    holder.addEventListener("blur", () => holder.removeAttribute("tabindex"), { once: true });
  }
  holder.focus({ preventScroll: true });
}

export function keepFocus(): void {
  addEventListener("focusin", (event) => (holders = event.composedPath().filter((each) => each instanceof HTMLElement)));
  new MutationObserver(recover).observe(document.body, { childList: true, subtree: true });
}
