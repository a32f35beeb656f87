// The people who may share the name. They are asked for after the hits, which need not wait for them.
import { current, link, searchParameters } from "./address.js";
import { ask } from "./api.js";
import { element } from "./dom.js";
import { number, words } from "./words.js";

const SHOWN = 6;
const MOST_LISTED = 50;
/** Grouping reads every hit, so for more than these it waits for a click. */
const MOST_UNASKED = 2000;

export function namesakes({ persons, total, groups, kind }) {
  if (kind === "taxon" || !persons.length || (total < 2 && !groups.length)) return null;
  const section = element("section", { id: "namesakes" });
  const show = (found) => {
    section.hidden = found.length < 2;
    section.replaceChildren(...choices(found).filter(Boolean));
  };
  // The hits stand without the groups, so a failure only leaves these out.
  const load = () => ask("search", [...searchParameters(), ["size", 0], ["groups", true]])
    .then((answer) => show(answer.groups), () => show([]));
  if (groups.length) {
    show(groups);
  } else if (total <= MOST_UNASKED) {
    section.hidden = true;
    load();
  } else {
    section.append(element("button", { class: "button" }, words().tellApart));
    section.firstChild.addEventListener("click", load, { once: true });
  }
  return section;
}

function choices(groups) {
  const say = words();
  const chosen = Number(current("group"));
  const rows = groups.slice(0, MOST_LISTED).map(({ label, size }, at) => {
    const isChosen = at + 1 === chosen;
    const attributes = { id: `group-${at + 1}`, "aria-current": isChosen };
    return element("li", {}, link({ group: isChosen ? "" : at + 1 }, attributes,
      element("span", {}, label), element("small", {}, number(size))));
  });
  const rest = rows.splice(SHOWN);
  return [
    element("h3", {}, say.namesakes),
    element("p", { class: "quiet" }, say.guessed),
    element("ul", {}, rows),
    rest.length && element("details", { open: chosen > SHOWN },
      element("summary", {}, say.more(rest.length)), element("ul", {}, rest)),
  ];
}
