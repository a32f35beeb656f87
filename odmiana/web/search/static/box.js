// The search box: the typed text, with a removable chip for each chosen person.
import { current } from "./address.js";
import { completePeople } from "./completion.js";
import { byId } from "./dom.js";
import { chip } from "./parts.js";
import { join, rememberName, searchFor, split, token, withNames } from "./query.js";
import { words } from "./words.js";

const input = byId("query");

function queryWith(text, { added = [], removed } = {}) {
  const { before, after } = split(current("q"));
  const kept = (tokens) => tokens.filter((own) => own !== removed);
  return join({ before: kept(before), text, after: [...kept(after), ...added] });
}

export const resetText = () => (input.value = split(current("q")).text);

/** Until the answer has come, a name may not be known yet. */
export function showChips(isAnswered) {
  const { before, text, after } = split(current("q"));
  const name = (own) => (withNames(own) !== own || isAnswered ? withNames(own) : "…");
  const chips = [...before, ...after].map((own) => chip(searchFor(queryWith(text, { removed: own })), name(own)));
  byId("chosen").replaceChildren(...chips);
  input.placeholder = chips.length ? words().addWords : words().placeholder;
}

export function startBox(go) {
  function search(q) {
    // A phone's keyboard would cover the hits.
    if (matchMedia("(pointer: coarse)").matches) input.blur();
    go(searchFor(q));
  }

  completePeople(input, byId("suggestions"), ({ before, id, name }) => {
    rememberName(id, name);
    search(queryWith(before, { added: [token(id)] }));
  });
  input.form.addEventListener("submit", (event) => {
    event.preventDefault();
    search(queryWith(input.value));
  });
  input.addEventListener("keydown", (event) => {
    if (event.key === "Backspace" && !input.value && !event.repeat) byId("chosen").lastChild?.click();
  });
  document.addEventListener("keydown", (event) => {
    if (event.key === "/" && !event.target.matches("input, select") && !event.ctrlKey && !event.metaKey) {
      event.preventDefault();
      input.focus();
      input.select();
    }
  });
}
