// The page's whole state is its address, so every view can be shared and every control is a link.
import { element } from "./dom.js";

const DOCUMENT_FILTERS = ["since", "until", "field"];
const HITS = ["q", ...DOCUMENT_FILTERS, "form", "exact", "namesake", "only"];

export const PAGE_SIZE = 10;
/** The filters that belong to the query's first person. */
export const NO_PERSON_FILTERS = { form: "", namesake: "", only: "" };
export const NO_FILTERS = { since: "", until: "", field: "", ...NO_PERSON_FILTERS };

/** A person's page stands for the search for that person, so its links narrow that search. */
function parameters() {
  const own = new URLSearchParams(location.search);
  if (own.get("person")) own.set("q", `person:${own.get("person")}`);
  return own;
}

export const current = (name) => parameters().get(name) ?? "";
export const currentFields = () => parameters().getAll("field").filter(Boolean);
export const isExact = () => /^(1|true)$/.test(current("exact"));
export const isFiltered = () => Object.keys(NO_FILTERS).some(current);

/** The present address with some changes, on the first page unless they name another. */
export function address(changes) {
  const changed = parameters();
  for (const [name, values] of Object.entries({ page: "", person: "", ...changes })) {
    changed.delete(name);
    for (const value of [values].flat().filter(Boolean)) changed.append(name, value);
  }
  if (changed.has("person")) changed.delete("q");
  return `./?${changed}`.replace(/\?$/, "");
}

/** An address that keeps only the language of the present one. */
export const freshAddress = (changes) => address({ ...NO_FILTERS, q: "", order: "", exact: "", ...changes });

export const link = (changes, attributes, ...children) =>
  element("a", { href: address(changes), ...attributes }, children);

export const chosen = (...names) => [...parameters()].filter(([name, value]) => value && names.includes(name));
/** The parameters that say which documents are hits. */
export const hitParameters = () => chosen(...HITS);
export const documentFilters = () => chosen(...DOCUMENT_FILTERS);
