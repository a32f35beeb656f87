// The summary beside the hits. Everything in it is a link that narrows the search.
import { address, current, freshAddress, hitParameters } from "./address.js";
import { ask } from "./api.js";
import { chart } from "./chart.js";
import { element } from "./dom.js";
import { later, row, section, shortList } from "./parts.js";
import { rememberName, withCompanion, withNames } from "./query.js";
import { articles, number, words } from "./words.js";

const FORMS_SHOWN = 7;
let last = {};

/** The answer with the panel and the facets. Another page or order of the same hits does not ask again. */
export async function askForCounts(total, signal) {
  const parameters = [...hitParameters().sort(), ["size", 0], ["panel", true]];
  const key = JSON.stringify([parameters, total]);
  if (last.key !== key) last = { key, answer: await ask("search", parameters, signal) };
  return last.answer;
}

/** `load` gives the answer of `askForCounts`. */
export function panel({ persons: [first] }, load) {
  const say = words();
  return later(element("aside", { id: "panel", "aria-label": say.summary }), say.loading, async () => {
    const counts = (await load()).panel;
    return counts && [
      element("h2", {}, withNames(counts.person) || say.summary),
      first?.id && element("p", {}, element("a", { href: freshAddress({ person: first.id }), id: "to-person" }, say.personPage)),
      summary(counts),
    ];
  });
}

export function summary({ forms, timeline, companions }) {
  const say = words();
  return [
    timeline.periods.length && section("timeline", say.timeline, chart(timeline)),
    forms.length && section("forms", say.forms, shortList(forms.map((own) => form(own, forms[0].documents)), FORMS_SHOWN)),
    companions.length && section("companions", say.companions,
      element("p", { class: "quiet" }, say.strongest), element("ul", {}, companions.map(companion))),
  ];
}

function form({ text, documents }, highest) {
  const attributes = { id: `form-${encodeURIComponent(text)}`, "aria-current": text === current("form") };
  const made = row(address({ form: text }), text, documents, attributes);
  made.style.setProperty("--share", documents / highest);
  return made;
}

function companion({ id, name, documents, pmi }) {
  rememberName(id, name);
  const title = `${articles(documents)}; ${words("lift", { times: number(2 ** pmi) })}`;
  return row(address(withCompanion(id)), name, documents, { title });
}
