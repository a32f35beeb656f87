// Shows whatever the address asks for, and follows the page's own links without a reload.
import { PAGE_SIZE, address, current, newSearch, searchParameters } from "./address.js";
import { ask } from "./api.js";
import { completePeople } from "./completion.js";
import { results } from "./results.js";
import { failure, welcome } from "./states.js";
import { language, otherLanguage, withKindNoted, words } from "./words.js";

const PEOPLE_SHOWN = 12;
const byId = (id) => document.getElementById(id);
const [view, input] = [byId("view"), byId("query")];
let request, shown;

function showHeader() {
  const say = words();
  const other = otherLanguage();
  document.documentElement.lang = language();
  document.title = [current("q"), "Odmiana"].filter(Boolean).join(" – ");
  Object.assign(input, { value: current("q"), placeholder: say.placeholder, ariaLabel: say.search });
  byId("submit").textContent = say.search;
  byId("suggestions").ariaLabel = say.search;
  byId("home").href = newSearch("");
  const href = address({ lang: other, page: current("page") });
  Object.assign(byId("language"), { href, lang: other, textContent: words(other).name });
}

async function content(signal) {
  if (current("q").trim()) {
    const parameters = [...searchParameters(), ["size", PAGE_SIZE], ["panel", true]];
    return results(withKindNoted(await ask("search", parameters, signal)));
  }
  const [{ documents }, { people }] = await Promise.all([
    ask("health", {}, signal).then(withKindNoted),
    ask("people", { limit: PEOPLE_SHOWN, brief: true }, signal),
  ]);
  return welcome(documents, people);
}

async function show() {
  request?.abort();
  const { signal } = (request = new AbortController());
  shown = location.search;
  showHeader();
  view.ariaBusy = "true";
  const nodes = await content(signal).catch(failure);
  if (signal.aborted) return;
  input.placeholder = words().placeholder; // it depends on the kind of name, which the answer has told
  const focused = view.contains(document.activeElement) && document.activeElement;
  view.replaceChildren(...[nodes].flat().filter(Boolean));
  view.ariaBusy = "false";
  byId("announcement").textContent = view.querySelector("h1").textContent;
  // The link that was followed is gone, and the keyboard must not be sent back to the top.
  if (focused) (byId(focused.id) ?? view).focus({ preventScroll: true });
}

function go(href) {
  if (new URL(href, location).search !== location.search) history.pushState(null, "", href);
  scrollTo(0, 0);
  show();
}

function search() {
  // A phone's keyboard would cover the hits.
  if (matchMedia("(pointer: coarse)").matches) input.blur();
  go(newSearch(input.value.trim()));
}

completePeople(input, byId("suggestions"), search);
input.form.addEventListener("submit", (event) => {
  event.preventDefault();
  search();
});
document.addEventListener("click", (event) => {
  const anchor = event.target.closest("a");
  const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
  if (anchor?.getAttribute("href").startsWith("./") && !opensElsewhere) {
    event.preventDefault();
    go(anchor.href);
  }
});
document.addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== input && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    input.focus();
    input.select();
  }
});
addEventListener("popstate", () => location.search !== shown && show());

show();
if (!current("q")) input.focus();
