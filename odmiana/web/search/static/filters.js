// The controls for dates and fields, and a chip for each filter in force.
import { address, current, currentFields } from "./address.js";
import { spans } from "./chart.js";
import { element } from "./dom.js";
import { chip } from "./parts.js";
import { date, dates, number, words } from "./words.js";

/** The usual names of fields, with the word that the page has for each. Any other is shown as it is. */
const FIELD_WORDS = new Map([["section", "section"], ["division", "section"], ["category", "section"], ["author", "author"]]);
let isOpen = matchMedia("(min-width: 54.01rem)").matches;

export const fieldName = (field) => words()[FIELD_WORDS.get(field.toLowerCase())] ?? field;

const go = (control, href) => control.dispatchEvent(new CustomEvent("go", { bubbles: true, detail: href }));
const labelled = (text, control) => element("label", {}, element("small", {}, text), control);

/** `counts` is the promise of an answer with the panel and the facets. The lists are filled when it comes. */
export function filterControls(fields, counts) {
  const say = words();
  const period = list("period", address({ since: "", until: "" }), dateRange());
  const lists = fields.map((field, at) => list(`field-${at}`, withValue(field, ""), valuesOf(field).join(", ")));
  counts.then(({ panel, facets }) => {
    const periods = panel ? spans(panel.timeline).filter((own) => own.documents) : [];
    if (periods.length > 1) period.append(...periods.map(({ href, name, documents }) => option(href, name, documents)));
    for (const { field, values } of facets) {
      const own = lists[fields.indexOf(field)];
      for (const { value, documents } of values) {
        const made = option(withValue(field, value), value, documents);
        own?.append(made);
        if (valuesOf(field).join() !== value) continue;
        own?.querySelector("[data-present]")?.remove();
        made.selected = true;
      }
    }
  }, () => {}); // The panel reports the failure.
  const details = element("details", { id: "filtering", open: isOpen },
    element("summary", {}, say.filters),
    element("div", {}, labelled(say.period, period), fields.map((field, at) => labelled(fieldName(field), lists[at])), dayForm()));
  details.addEventListener("toggle", () => (isOpen = details.open));
  return details;
}

const option = (href, text, documents) =>
  element("option", { value: href, "data-count": documents }, `${text} (${number(documents)})`);

function list(id, unfiltered, present) {
  const select = element("select", { id },
    element("option", { value: unfiltered }, words().everyHit),
    present && element("option", { value: address({}), selected: true, "data-present": true }, present));
  select.addEventListener("change", () => go(select, select.value));
  return select;
}

const isOf = (field, pair) => pair.toLowerCase().startsWith(`${field.toLowerCase()}=`);
const valuesOf = (field) => currentFields().filter((pair) => isOf(field, pair)).map((pair) => pair.slice(field.length + 1));
const withValue = (field, value) =>
  address({ field: [...currentFields().filter((pair) => !isOf(field, pair)), value && `${field}=${value}`] });

function dayForm() {
  const say = words();
  const inputs = ["since", "until"].map((id) => element("input", { id, type: "date", value: current(id), max: "9999-12-31" }));
  const atFirst = inputs.map((input) => input.value);
  const form = element("form", {}, inputs.map((input) => labelled(say[input.id], input)),
    element("button", { id: "apply", class: "button" }, say.apply));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    // A box cannot show a date such as 7d, so only the boxes that were changed count.
    const changed = inputs.filter((input, at) => input.value !== atFirst[at]);
    go(form, address(Object.fromEntries(changed.map((input) => [input.id, input.value]))));
  });
  return form;
}

function dateRange() {
  const [since, until] = ["since", "until"].map(current);
  if (since && until) return dates(since, until);
  return (since && `${words().since}: ${date(since)}`) || (until && `${words().until}: ${date(until)}`);
}

export function activeFilters(namesakes) {
  const say = words();
  const namesake = namesakes.find((own) => own.is_chosen);
  const field = (pair) => chip(address({ field: currentFields().filter((other) => other !== pair) }),
    pair.replace(/^([^=]*)=/, (_, name) => `${fieldName(name)}: `));
  const chips = [
    namesake && chip(address({ namesake: "" }), namesake.label || say.person),
    dateRange() && chip(address({ since: "", until: "" }), dateRange()),
    current("form") && chip(address({ form: "" }), `${say.form}: ${current("form")}`),
    ...currentFields().map(field),
  ].filter(Boolean);
  return chips.length && element("p", { id: "filters", tabindex: "-1" }, chips);
}
