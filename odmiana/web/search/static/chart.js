// Articles over time: bars for a mouse or a keyboard, and labelled rows for a finger.
import { address, current } from "./address.js";
import { element } from "./dom.js";
import { row } from "./parts.js";
import { articles, date, dates, words } from "./words.js";

const MOST_ROWS = 12;
const ISO_DAY = /^\d{4}-\d\d-\d\d$/;

/** Each period with its name and the address of its search. Several make one where there are more than `most`. */
export function spans({ unit, periods }, most = MOST_ROWS) {
  const step = Math.ceil(periods.length / most);
  const found = [];
  for (let at = 0; at < periods.length; at += step) {
    const run = periods.slice(at, at + step);
    let [since, until] = [run[0].since, run.at(-1).until];
    const name = dates(since, until, unit);
    // The outer periods may reach past the present filter, and then they would find more than they count.
    const [from, to] = [current("since"), current("until")];
    if (at === 0 && from && !(ISO_DAY.test(from) && from < since)) since = from;
    if (at + step >= periods.length && to && !(ISO_DAY.test(to) && to > until)) until = to;
    const documents = run.reduce((sum, period) => sum + period.documents, 0);
    found.push({ name, documents, href: address({ since, until }) });
  }
  return found;
}

export const chart = (timeline) => [bars(timeline), rows(spans(timeline))];

function rows(periods) {
  const highest = Math.max(...periods.map((period) => period.documents));
  return element("ul", { class: "for-touch" }, periods.filter((period) => period.documents).map(({ href, name, documents }) => {
    const made = row(href, name, documents);
    made.style.setProperty("--share", documents / highest);
    return made;
  }));
}

function bars(timeline) {
  const periods = spans(timeline, timeline.periods.length);
  const highest = Math.max(...periods.map((period) => period.documents));
  const caption = (period) => `${period.name}: ${articles(period.documents)}`;
  const peak = periods.find((period) => period.documents === highest);
  const readout = element("p", { class: "quiet", "aria-hidden": "true" }, caption(peak));
  const links = periods.map((period) => {
    if (!period.documents) return element("span");
    const bar = element("a", { href: period.href, "aria-label": caption(period), "data-count": period.documents });
    bar.style.setProperty("--share", period.documents / highest);
    bar.tabIndex = period === peak ? 0 : -1;
    for (const event of ["pointerenter", "focus"]) {
      bar.addEventListener(event, () => (readout.textContent = caption(period)));
    }
    return bar;
  });
  const plot = element("div", { class: "bars", role: "toolbar", "aria-label": words().timeline }, links);
  plot.addEventListener("keydown", moveBetweenBars);
  const ends = [timeline.periods[0].since, timeline.periods.at(-1).until];
  return element("div", { class: "for-mouse" }, readout, plot,
    element("div", { class: "axis" }, ends.map((end) => element("small", {}, date(end, timeline.unit)))));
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
