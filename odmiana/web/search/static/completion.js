// The search box as an ARIA combobox that completes people.
import { documentFilters } from "./address.js";
import { ask } from "./api.js";
import { element } from "./dom.js";
import { articles } from "./words.js";

const SHORTEST = 2;
const MOST_NAME_WORDS = 5;
const OPTIONS = 8;
const PAUSE_MS = 80;

async function peopleBeginning(typed, signal) {
  const q = typed.join(" ");
  if (q.length < SHORTEST || /["„“”+()]/.test(q)) return [];
  const parameters = [["q", q], ["limit", OPTIONS], ["brief", true], ...documentFilters()];
  return (await ask("people", parameters, signal)).people;
}

/** Whether a word is the given name of the commonest person whom it completes to, perhaps with another ending. */
function isGivenName(word, [commonest]) {
  const plain = (text) => text.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "").replaceAll("ł", "l");
  const [given, surname] = plain(commonest?.name ?? "").split(" ");
  return Boolean(surname) && word.length >= given.length && plain(word).startsWith(given.slice(0, Math.max(3, given.length - 2)));
}

/** Completes the name that the text ends with, and keeps the words before it. No word of an earlier name is taken. */
async function suggest(text, signal) {
  const typed = text.trim().split(/\s+/);
  if (text.split(/["„“”]/).length % 2 === 0) return []; // The cursor is inside a quoted phrase.
  for (let at = Math.max(0, typed.length - MOST_NAME_WORDS); at < typed.length; ) {
    const before = typed.slice(0, at).join(" ");
    // A chosen person is required, which is the opposite of what an operator before the name asks for.
    if (/(^|\s)(OR|NOT)$/.test(before) || /^-/.test(typed[at])) return [];
    let end = typed.length;
    let people = await peopleBeginning(typed.slice(at), signal);
    if (people.length) return people.map((person) => ({ ...person, before }));
    while (!people.length && --end > at) people = await peopleBeginning(typed.slice(at, end), signal);
    if (end === at + 1 && end === typed.length - 1 && isGivenName(typed[at], people)) return [];
    at = Math.max(end, at + 1);
  }
  return [];
}

export function completePeople(input, list, onChoice) {
  let options = [];
  let active = -1;
  let request, timer;

  function show(found) {
    options = found;
    list.replaceChildren(
      ...found.map(({ before, name, documents }, at) =>
        element("li", { role: "option", id: `option-${at}` },
          element("span", {}, before && element("span", { class: "quiet" }, `${before} + `), name),
          element("small", {}, articles(documents)))),
    );
    list.hidden = !found.length;
    input.setAttribute("aria-expanded", !list.hidden);
    activate(-1);
  }

  function activate(at) {
    active = at;
    [...list.children].forEach((option, own) => option.setAttribute("aria-selected", own === at));
    if (at < 0) input.removeAttribute("aria-activedescendant");
    else input.setAttribute("aria-activedescendant", `option-${at}`);
  }

  function cancel() {
    clearTimeout(timer);
    request?.abort();
  }

  function close() {
    cancel();
    show([]);
  }

  function update() {
    cancel();
    activate(-1);
    const { signal } = (request = new AbortController());
    timer = setTimeout(async () => {
      // If the server is in trouble, the search itself will say so.
      const found = await suggest(input.value, signal).catch(() => []);
      if (!signal.aborted) show(found);
    }, PAUSE_MS);
  }

  function choose(option) {
    close();
    onChoice(option);
  }

  input.addEventListener("input", update);
  input.addEventListener("blur", close);
  input.form.addEventListener("submit", close);
  input.addEventListener("keydown", (event) => {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const stops = options.length + 1; // the text as typed is one of them
    if (event.isComposing) return;
    if (step && list.hidden) update();
    else if (step) activate(((active + 1 + step + stops) % stops) - 1);
    else if (event.key === "Enter" && active >= 0) choose(options[active]);
    else if (event.key === "Escape") close();
    else return;
    event.preventDefault();
  });
  // The box keeps the focus, or its list would close before the click.
  list.addEventListener("mousedown", (event) => event.preventDefault());
  list.addEventListener("click", (event) => {
    const option = options[[...list.children].indexOf(event.target.closest("li"))];
    if (option) choose(option);
  });
}
