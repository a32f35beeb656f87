// Keeps the reader's place, which is the scroll position and the focus, while the view is replaced in several steps.
import { byId } from "./dom.js";

const SAVE_AFTER_MS = 200;
let wanted, timer;

/** The ids of the focused control and of what holds it, nearest first. A choice may remove the control itself. */
function focusPath() {
  const ids = [];
  for (let node = document.activeElement; node; node = node.parentElement) ids.push(node.id);
  return ids.filter(Boolean);
}

function save() {
  clearTimeout(timer);
  if (!wanted) history.replaceState({ top: scrollY, focus: focusPath() }, "");
}

/** Call this before the address changes. With `stays`, the new view opens at the same place as the old one. */
export function leavePlace(stays) {
  save();
  wanted = { top: stays ? scrollY : 0, focus: focusPath(), showsFocus: stays };
}

/** Call this when the reader has come back to an address. */
export function recallPlace() {
  clearTimeout(timer);
  wanted = history.state;
}

/** Call this whenever a part of the view has arrived. */
export function restorePlace() {
  if (!wanted) return;
  const { top, focus, showsFocus } = wanted;
  const target = focus.map(byId).find((node) => node?.checkVisibility() && node.matches("a, input, select, button, [tabindex]"));
  const isWhole = !document.querySelector("[aria-busy=true]");
  scrollTo(0, top);
  if (document.activeElement !== byId("query")) target?.focus({ preventScroll: true });
  if (isWhole && showsFocus) target?.scrollIntoView({ block: "nearest" });
  if (isWhole) wanted = null;
}

history.scrollRestoration = "manual";
// Once the reader moves, a part that comes late must not pull them back.
for (const event of ["wheel", "pointerdown", "keydown"]) {
  addEventListener(event, () => byId("view").ariaBusy === "true" || (wanted = null), { capture: true, passive: true });
}
addEventListener("scroll", () => {
  clearTimeout(timer);
  timer = setTimeout(save, SAVE_AFTER_MS);
});
addEventListener("click", save, { capture: true });
