// A page of hits, under a line that says how the query was understood.
import { NO_FILTERS, NO_PERSON_FILTERS, PAGE_SIZE, address, chosen, current, hitParameters, isExact, isFiltered, link } from "./address.js";
import { element, highlighted, outsideLink, webAddress } from "./dom.js";
import { activeFilters, fieldName, filterControls } from "./filters.js";
import { beginnings, namesakes } from "./namesakes.js";
import { askForCounts, panel } from "./panel.js";
import { countLink } from "./parts.js";
import { withNames } from "./query.js";
import { notice } from "./states.js";
import { articles, date, number, words } from "./words.js";

/** `fields` are those that visitors may see. The counts take longer than the hits, so they are filled in later. */
export function results(found, fields, signal) {
  const say = words();
  const loadCounts = () => askForCounts(found.total, signal);
  const counts = (found.total || isFiltered()) && loadCounts();
  return [
    element("div", { id: "results" },
      beginnings(found, signal),
      understanding(found),
      namesakes(found, signal),
      counts && filterControls(fields, counts),
      activeFilters(found.namesakes),
      kindsOfHit(found),
      found.total && [
        element("div", { class: "toolbar" }, element("h1", {}, articles(found.total)), orders()),
        element("a", { id: "to-panel", href: "#panel" }, say.toSummary),
      ],
      found.hits.length
        ? [element("ol", { id: "hits" }, found.hits.map((own, at) => hit(own, at, found.persons.length > 0))), pages(found.total)]
        : noHits(found.total),
      takeAway()),
    found.total && panel(found, () => counts.catch(loadCounts)),
  ];
}

/** Links to the feed and the exports of the present search. */
export function takeAway() {
  const say = words();
  const api = (endpoint, ...more) => `api/${endpoint}?${new URLSearchParams([...hitParameters(), ...more])}`;
  const file = (format, name) =>
    element("a", { href: api("export", ...chosen("order"), ["format", format]), download: `odmiana.${format}` }, name);
  return element("p", { id: "take-away", class: "quiet" },
    element("a", { href: api("feed") }, say.feed), ` · ${say.download}: `, file("csv", "CSV"), ", ", file("jsonl", "JSON Lines"));
}

function understanding({ persons, topics, scattered, either, excluded }) {
  const say = words();
  const term = (kind, text) => element("span", { class: "term" }, element("small", {}, kind), " ", withNames(text));
  const terms = [
    ...persons.map(({ name, titles }) => term(say.person, titles.length ? `${name} (${titles.join(" ")})` : name)),
    ...topics.map(({ typed, forms }) => term(forms.length > 1 ? say.word : say.phrase, typed)),
  ];
  if (!terms.length) return null;
  return element("div", { id: "understood" },
    element("p", {},
      element("span", { class: "quiet" }, `${say.understood}: `), terms.map((made, at) => [at > 0 && either && `${say.or} `, made, " "]),
      excluded.map((label) => [term(say.without, label), " "]),
      link({ ...NO_PERSON_FILTERS, q: withNames(current("q")), exact: isExact() ? "" : "true" }, { id: "exact" },
        isExact() ? say.inflected : say.exactly)),
    persons.map(({ corrected, typed }) => corrected && element("p", { class: "corrected" }, words("corrected", { typed }))),
    persons.map(({ typed, taken_for: name }) => name !== "" && !typed.startsWith("person:") &&
      element("p", { class: "corrected" }, words("takenFor", { typed, name }))),
    scattered && element("p", { class: "corrected" }, say.scattered));
}

/** Lets the reader keep to the hits that are about the person, or to those that only have the words. */
function kindsOfHit({ as: counts }) {
  const say = words();
  if (!current("only") && !(counts.person && counts.words)) return null;
  const choice = (only, text, count) =>
    countLink(address({ only }), text, count, { id: `only-${only || "all"}`, "aria-current": current("only") === only });
  return element("nav", { id: "kinds", "aria-label": say.foundAs },
    choice("", say.everyHit, counts.person + counts.words),
    choice("person", say.asPerson, counts.person),
    choice("words", say.asWords, counts.words));
}

function orders() {
  const say = words();
  const isByDate = current("order") === "date";
  return element("nav", { "aria-label": say.order },
    link({ order: "" }, { id: "by-score", "aria-current": !isByDate }, say.best),
    link({ order: "date" }, { id: "by-date", "aria-current": isByDate }, say.newest));
}

function hit({ id, title, snippets = [], date: published, url, as, fields = {} }, at, isAboutPeople) {
  const source = webAddress(url);
  const heading = title ? highlighted(title) : `${words().untitled} (${id})`;
  return element("li", {},
    element("p", { class: "facts" },
      published && element("time", { datetime: published }, date(published)),
      source && element("span", {}, source.hostname.replace(/^www\./, "")),
      Object.entries(fields).map(([field, values]) => element("span", { title: fieldName(field) }, values.join(", "))),
      isAboutPeople && as === "words" && element("span", {}, words().foundAsWords)),
    element("h2", {}, outsideLink(url, heading, { id: `hit-${at}` })),
    snippets.map((snippet) => element("p", {}, highlighted(snippet))));
}

function pages(total) {
  const say = words();
  const [page, last] = [Number(current("page") || 1), Math.ceil(total / PAGE_SIZE)];
  return last > 1 && element("nav", { id: "pages", "aria-label": say.pages },
    page > 1 ? link({ page: page - 1 }, { rel: "prev", class: "button" }, `← ${say.previous}`) : element("span"),
    element("span", { class: "quiet" }, words("page", { page: number(page), last: number(last) })),
    page < last ? link({ page: page + 1 }, { rel: "next", class: "button" }, `${say.next} →`) : element("span"));
}

function noHits(total) {
  const say = words();
  if (total) return notice(say.pastTheEnd, "", link({}, { class: "button" }, say.firstPage));
  if (isFiltered()) return notice(say.nothing, say.filteredAdvice, link(NO_FILTERS, { class: "button" }, say.unfiltered));
  return notice(say.nothing, say.advice);
}
