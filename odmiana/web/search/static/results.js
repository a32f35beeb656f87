// A page of hits, under a line that says how the query was understood.
import { NO_FILTERS, PAGE_SIZE, current, link, searchParameters } from "./address.js";
import { element, highlighted, webAddress } from "./dom.js";
import { namesakes } from "./namesakes.js";
import { panel } from "./panel.js";
import { notice } from "./states.js";
import { articles, date, number, words } from "./words.js";

export function results(found) {
  const say = words();
  const filters = activeFilters(found.groups);
  return [
    element("div", { id: "results" },
      understanding(found),
      kindsOfHit(found),
      filters.length && element("p", { id: "filters" }, filters),
      found.total && element("div", { class: "toolbar" }, element("h1", {}, articles(found.total)), orders()),
      found.panel && element("a", { id: "to-panel", href: "#panel" }, say.toSummary),
      found.hits.length
        ? [element("ol", { id: "hits" }, found.hits.map((own) => hit(own, found.persons.length > 0))), pages(found.total)]
        : noHits(found.total, filters.length > 0)),
    found.panel && panel(found.panel, namesakes(found)),
  ];
}

function understanding({ persons, topics, scattered, either, excluded }) {
  const say = words();
  const isExact = /^(1|true)$/.test(current("exact"));
  const term = (kind, text) => element("span", { class: "term" }, element("small", {}, kind), " ", text);
  const terms = [
    ...persons.map(({ name, titles }) => term(say.person, titles.length ? `${name} (${titles.join(" ")})` : name)),
    ...topics.map(({ typed, forms }) => term(forms.length > 1 ? say.word : say.phrase, typed)),
  ];
  if (!terms.length) return null;
  return element("div", { id: "understood" },
    element("p", {},
      element("span", { class: "quiet" }, `${say.understood}: `), terms.map((made, at) => [at > 0 && either && `${say.or} `, made, " "]),
      excluded.map((label) => [term(say.without, label), " "]),
      link({ exact: isExact ? "" : "true", form: "" }, { id: "exact" }, isExact ? say.inflected : say.exactly)),
    persons.map(({ corrected, typed }) => corrected && element("p", { class: "corrected" }, say.corrected(typed))),
    persons.map(({ typed, taken_for: name }) => name !== "" && element("p", { class: "corrected" }, say.takenFor(typed, name))),
    scattered && element("p", { class: "corrected" }, say.scattered));
}

/** Lets the reader keep to the hits that are about the person, or to those that only have the words. */
function kindsOfHit({ as: counts }) {
  const say = words();
  if (!current("only") && !(counts.person && counts.words)) return null;
  const choice = (only, text, count) =>
    link({ only }, { id: `only-${only || "all"}`, "aria-current": current("only") === only },
      text, " ", element("small", {}, number(count)));
  return element("nav", { id: "kinds", "aria-label": say.foundAs },
    choice("", say.everyHit, counts.person + counts.words),
    choice("person", say.asPerson, counts.person),
    choice("words", say.asWords, counts.words));
}

function activeFilters(groups) {
  const say = words();
  const chip = (changes, text) =>
    link(changes, { class: "chip", title: say.remove }, text, element("span", { "aria-label": say.remove }, "×"));
  const [since, until, form] = ["since", "until", "form"].map(current);
  const group = groups[current("group") - 1];
  const days = since && until
    ? [...new Set([date(since), date(until)])].join(" – ")
    : (since && `${say.since}: ${date(since)}`) || (until && `${say.until}: ${date(until)}`);
  const fields = searchParameters().filter(([name]) => name === "field").map(([, pair]) => pair).join(", ");
  return [
    days && chip({ since: "", until: "" }, days),
    form && chip({ form: "" }, `${say.form}: ${form}`),
    group && chip({ group: "" }, group.label),
    fields && chip({ field: "" }, fields),
  ].filter(Boolean);
}

function orders() {
  const say = words();
  const isByDate = current("order") === "date";
  return element("nav", { "aria-label": say.order },
    link({ order: "" }, { id: "by-score", "aria-current": !isByDate }, say.best),
    link({ order: "date" }, { id: "by-date", "aria-current": isByDate }, say.newest));
}

function hit({ id, title, snippets = [], date: published, url, as }, isAboutPeople) {
  const source = webAddress(url);
  const heading = title ? highlighted(title) : `${words().untitled} (${id})`;
  return element("li", {},
    element("p", { class: "facts" },
      published && element("time", { datetime: published }, date(published)),
      source && element("span", {}, source.hostname.replace(/^www\./, "")),
      isAboutPeople && as === "words" && element("span", {}, words().foundAsWords)),
    element("h2", {}, source ? element("a", { href: source.href, rel: "noreferrer" }, heading) : heading),
    snippets.map((snippet) => element("p", {}, highlighted(snippet))));
}

function pages(total) {
  const say = words();
  const [page, last] = [Number(current("page") || 1), Math.ceil(total / PAGE_SIZE)];
  return last > 1 && element("nav", { id: "pages", "aria-label": say.pages },
    page > 1 ? link({ page: page - 1 }, { rel: "prev", class: "button" }, `← ${say.previous}`) : element("span"),
    element("span", { class: "quiet" }, say.page(number(page), number(last))),
    page < last ? link({ page: page + 1 }, { rel: "next", class: "button" }, `${say.next} →`) : element("span"));
}

function noHits(total, isFiltered) {
  const say = words();
  if (total) return notice(say.pastTheEnd, "", link({}, { class: "button" }, say.firstPage));
  if (isFiltered) return notice(say.nothing, say.filteredAdvice, link(NO_FILTERS, { class: "button" }, say.unfiltered));
  return notice(say.nothing, say.advice);
}
