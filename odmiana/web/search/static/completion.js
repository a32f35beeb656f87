// The search box as an ARIA combobox that completes people.
import { ask } from "./api.js";
import { element } from "./dom.js";
import { articles } from "./words.js";

const SHORTEST = 2;
const LONGEST_NAME = 4;
const OPTIONS = 8;
const PAUSE_MS = 80;

/** Completes the longest ending of the text that begins someone's name, and keeps the words before it. */
async function suggest(text, signal) {
  const typed = text.trim().split(/\s+/);
  if (text.split(/["„“”]/).length % 2 === 0) return []; // inside a quoted phrase
  for (let at = Math.max(0, typed.length - LONGEST_NAME); at < typed.length; at++) {
    const [before, q] = [typed.slice(0, at), typed.slice(at).join(" ")];
    if (q.length < SHORTEST) break;
    if (/["„“”+]/.test(q)) continue;
    const { people } = await ask("people", { q, limit: OPTIONS, brief: true }, signal);
    if (people.length) return people.map((person) => ({ ...person, before: before.join(" ") }));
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
          element("span", {}, before && element("span", { class: "quiet" }, `${before} `), name),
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

  function choose({ before, id }) {
    input.value = `${before} person:${id}`.trim();
    close();
    onChoice();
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
