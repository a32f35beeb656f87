// Shows whatever the address asks for, and follows the page's own links without a reload.
import { PAGE_SIZE, address, chosen, current, freshAddress, hitParameters } from "./address.js";
import { ask } from "./api.js";
import { resetText, showChips, startBox } from "./box.js";
import { byId, element } from "./dom.js";
import { welcome } from "./home.js";
import { personPage } from "./person.js";
import { leavePlace, recallPlace, restorePlace } from "./place.js";
import { notePersons, withNames } from "./query.js";
import { results } from "./results.js";
import { failure, notice } from "./states.js";
import { LANGUAGES, language, loadWords, noteKind, words } from "./words.js";

/** A quicker answer replaces the old view directly, with no flash of a notice. */
const PROGRESS_AFTER_MS = 600;
const view = byId("view");
let request, shown, site;

function showHeader(isAnswered) {
  const say = words();
  document.documentElement.lang = language();
  document.title = [withNames(current("q")), "Odmiana"].filter(Boolean).join(" – ");
  byId("query").ariaLabel = byId("suggestions").ariaLabel = byId("submit").textContent = say.search;
  byId("home").href = freshAddress({});
  Object.assign(byId("language"), { value: language(), ariaLabel: say.language });
  showChips(isAnswered);
}

async function describeSite(signal) {
  site = await ask("health", {}, signal);
  noteKind(site.kind);
}

async function content(signal) {
  if (!current("q").trim()) return describeSite(signal).then(() => welcome(site.documents, signal));
  const answer = current("person")
    ? ask("person", { id: current("person") }, signal)
    : ask("search", [...hitParameters(), ...chosen("order", "page"), ["size", PAGE_SIZE]], signal);
  const [found] = await Promise.all([answer, site ?? describeSite(signal)]);
  if (current("person")) return personPage(found);
  notePersons(found.persons);
  return results(found, site.fields, signal);
}

function display(nodes) {
  view.replaceChildren(...[nodes].flat().filter(Boolean));
  byId("announcement").textContent = view.querySelector("h1").textContent;
}

async function show() {
  request?.abort();
  const { signal } = (request = new AbortController());
  shown = location.search;
  view.ariaBusy = "true";
  resetText();
  await loadWords();
  if (signal.aborted) return;
  showHeader(false);
  const progress = setTimeout(() => signal.aborted || display(notice(words().searching)), PROGRESS_AFTER_MS);
  const nodes = await content(signal).catch(failure);
  clearTimeout(progress);
  if (signal.aborted) return;
  shown = location.search; // A person's page may have moved to their present id.
  showHeader(true);
  display(nodes);
  view.ariaBusy = "false";
  restorePlace();
}

function go(href, stays = false) {
  leavePlace(stays);
  if (new URL(href, location).search !== location.search) history.pushState(null, "", href);
  show();
}

byId("language").append(...Object.entries(LANGUAGES).map(([lang, name]) => element("option", { lang, value: lang }, name)));
byId("language").addEventListener("change", ({ target }) =>
  go(address({ lang: target.value, page: current("page"), person: current("person") })));
startBox(go);
view.addEventListener("filled", restorePlace);
view.addEventListener("go", ({ detail }) => go(detail));
document.addEventListener("click", (event) => {
  const anchor = event.target.closest("a");
  const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
  if (anchor?.getAttribute("href").startsWith("./") && !opensElsewhere) {
    event.preventDefault();
    // Someone at the keyboard goes on from where they were in the panel. After a tap, the new hits matter more.
    go(anchor.href, event.detail === 0 && Boolean(anchor.closest("#panel section")));
  }
});
addEventListener("popstate", () => {
  if (location.search === shown) return;
  recallPlace();
  show();
});

recallPlace();
show();
if (!current("q")) byId("query").focus();
