// The page's whole state is its address, so every view can be shared and every control is a link.
import { element } from "./dom.js";

const SEARCH = ["q", "since", "until", "form", "field", "order", "exact", "group", "only", "page"];
// Groups are numbered within one set of hits, so a change of the hits forgets the chosen one.
const SAME_HITS = ["page", "order", "lang"];

export const PAGE_SIZE = 10;
export const NO_FILTERS = { since: "", until: "", form: "", field: "", only: "" };

export const current = (name) => new URLSearchParams(location.search).get(name) ?? "";

/** The present address with some changes, on the first page unless they name another. */
export function address(changes) {
  const parameters = new URLSearchParams(location.search);
  const group = Object.keys(changes).every((name) => SAME_HITS.includes(name)) ? current("group") : "";
  for (const [name, value] of Object.entries({ page: "", group, ...changes })) {
    if (value) parameters.set(name, value);
    else parameters.delete(name);
  }
  return `./?${parameters}`.replace(/\?$/, "");
}

export const newSearch = (q) => address({ ...NO_FILTERS, q, order: "", exact: "" });

export const link = (changes, attributes, ...children) =>
  element("a", { href: address(changes), ...attributes }, children);

export const searchParameters = () =>
  [...new URLSearchParams(location.search)].filter(([name, value]) => value && SEARCH.includes(name));
