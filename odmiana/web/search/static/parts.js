// Small pieces that several views share.
import { element } from "./dom.js";
import { articles, number, words } from "./words.js";

export const section = (id, title, ...children) =>
  element("section", { id, tabindex: "-1" }, element("h3", {}, title), children);

/** A link to a search, with the number of hits that it has. */
export const countLink = (href, text, documents, attributes = {}) =>
  element("a", { href, "data-count": String(documents), ...attributes },
    element("span", {}, text), " ", element("small", {}, number(documents)));

export const row = (...parameters) => element("li", {}, countLink(...parameters));

export const card = (href, name, documents, note = "") =>
  element("li", {}, element("a", { href, "data-count": String(documents) },
    name, element("small", {}, articles(documents), note)));

/** A link that takes something out of the search. */
export const chip = (href, text) =>
  element("a", { href, class: "chip", "aria-label": `${words().remove}: ${text}` },
    element("span", {}, text), element("span", { class: "cross", "aria-hidden": "true" }, "×"));

/** A list whose later rows are folded away, unless the chosen one is among them. */
export function shortList(rows, shown) {
  const rest = rows.length > shown + 1 ? rows.slice(shown) : [];
  return [
    element("ul", {}, rows.slice(0, rows.length - rest.length)),
    rest.length && element("details", { open: rest.some((own) => own.querySelector("[aria-current]")) },
      element("summary", {}, words("more", { count: number(rest.length) })), element("ul", {}, rest)),
  ];
}

/** Fills a container when its content comes, and says meanwhile that it is coming. A failure can be tried again. */
export function later(container, waiting, load) {
  function fill(...nodes) {
    container.replaceChildren(...nodes.flat(Infinity).filter(Boolean));
    container.hidden = !container.firstChild;
    container.ariaBusy = "false";
    container.dispatchEvent(new Event("filled", { bubbles: true }));
  }

  function fail() {
    const retry = element("button", { class: "plain" }, words().retry);
    retry.addEventListener("click", () => later(container, waiting, load).focus());
    fill(element("p", { class: "quiet" }, words().partFailed, " ", retry));
  }

  Object.assign(container, { ariaBusy: "true", tabIndex: -1, hidden: !waiting });
  container.replaceChildren(element("p", { class: "quiet" }, waiting));
  load().then(fill, fail);
  return container;
}
