// The home page: who is rising, and who is mentioned most.
import { freshAddress } from "./address.js";
import { ask } from "./api.js";
import { element } from "./dom.js";
import { activeFilters } from "./filters.js";
import { card, later } from "./parts.js";
import { rememberName, token } from "./query.js";
import { notice } from "./states.js";
import { articles, dates, number, words } from "./words.js";

const COMMONEST = { limit: 12, brief: true };
const RISING = { limit: 8, rising: "30d" };

export function welcome(documents, signal) {
  const say = words();
  if (!documents) return notice(say.noDocuments, say.howToIndex);
  return element("div", { id: "welcome" },
    activeFilters([]), // They hold for the completions and the next search, so they must be seen.
    element("h1", {}, say.welcome),
    element("p", { class: "lead" }, say.introduction),
    later(element("section", { id: "commonest" }), say.loading, () => ask("people", COMMONEST, signal).then(commonest)),
    later(element("section", { id: "rising" }), say.loading, () => ask("people", RISING, signal).then(rising)),
    element("small", {}, `${say.indexed} ${articles(documents)}`));
}

function personCard({ id, name, documents }, filters, note) {
  rememberName(id, name);
  return card(freshAddress({ q: token(id), ...filters }), name, documents, note);
}

const commonest = ({ people }) =>
  people.length && [element("h2", {}, words().commonest), element("ul", {}, people.map((own) => personCard(own)))];

function rising({ people, period }) {
  if (!people.length) return null;
  const { since, until } = period;
  const note = ({ before = 0 }) => ` · ${words("before", { count: number(before) })}`;
  return [
    element("h2", {}, words().rising, " ", element("small", {}, dates(since, until))),
    element("ul", {}, people.map((own) => personCard(own, { since, until }, note(own)))),
  ];
}
