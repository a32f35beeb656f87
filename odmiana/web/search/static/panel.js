// The summary beside the hits. Everything in it is a link that narrows the search.
import { current, link } from "./address.js";
import { element } from "./dom.js";
import { articles, date, number, words } from "./words.js";

const FORMS_SHOWN = 7;

export function panel({ person, forms, timeline, companions }, namesakes) {
  const say = words();
  return element("aside", { id: "panel", "aria-labelledby": "panel-title" },
    element("h2", { id: "panel-title" }, person || say.summary),
    timeline.periods.length > 1 && section("timeline", say.timeline, chart(timeline)),
    forms.length && section("forms", say.forms, formList(forms)),
    companions.length && section("companions", say.companions,
      element("p", { class: "quiet" }, say.strongest), element("ul", {}, companions.map(companion))),
    namesakes);
}

const section = (id, title, ...children) => element("section", { id }, element("h3", {}, title), children);

const row = (changes, attributes, text, documents) =>
  element("li", {}, link(changes, attributes, element("span", {}, text), element("small", {}, number(documents))));

function formList(forms) {
  const rows = forms.map(({ text, documents }) => {
    const isChosen = text === current("form");
    const made = row({ form: isChosen ? "" : text }, { "aria-current": isChosen }, text, documents);
    made.style.setProperty("--share", documents / forms[0].documents);
    return made;
  });
  const rest = rows.length > FORMS_SHOWN + 1 ? rows.splice(FORMS_SHOWN) : [];
  return [
    element("ul", {}, rows),
    rest.length && element("details", {}, element("summary", {}, words().more(rest.length)), element("ul", {}, rest)),
  ];
}

function companion({ id, name, documents, pmi }) {
  const title = `${articles(documents)}; ${words().lift(number(2 ** pmi))}`;
  return row({ q: `${/\bOR\b/.test(current("q")) ? `(${current("q")})` : current("q")} person:${id}` }, { title }, name, documents);
}

function chart({ unit, periods }) {
  const highest = Math.max(...periods.map((period) => period.documents));
  const name = ({ since, until }) => [...new Set([date(since, unit), date(until, unit)])].join("–");
  const caption = (period) => `${name(period)}: ${articles(period.documents)}`;
  const peak = periods.find((period) => period.documents === highest);
  const readout = element("p", { class: "quiet", "aria-hidden": "true" }, caption(peak));
  const bars = periods.map((period) => {
    if (!period.documents) return element("span");
    const bar = link({ since: period.since, until: period.until }, { "aria-label": caption(period) });
    bar.style.setProperty("--share", period.documents / highest);
    bar.tabIndex = period === peak ? 0 : -1;
    for (const event of ["pointerenter", "focus"]) {
      bar.addEventListener(event, () => (readout.textContent = caption(period)));
    }
    return bar;
  });
  const plot = element("div", { class: "bars", role: "toolbar", "aria-label": words().timeline }, bars);
  plot.addEventListener("keydown", moveBetweenBars);
  const ends = [date(periods[0].since, unit), date(periods.at(-1).until, unit)];
  return [readout, plot, element("div", { class: "axis" }, ends.map((end) => element("small", {}, end)))];
}

/** The chart is one stop for Tab, and the arrow keys move inside it. */
function moveBetweenBars(event) {
  const bars = [...event.currentTarget.querySelectorAll("a")];
  const at = bars.indexOf(event.target);
  const next = bars[{ ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: bars.length - 1 }[event.key]];
  if (!next || event.altKey || event.metaKey) return;
  event.preventDefault();
  event.target.tabIndex = -1;
  next.tabIndex = 0;
  next.focus();
}
