// Which person is meant: the choices that stand above the hits. The hits do not wait for them.
import { address, current, documentFilters, hitParameters } from "./address.js";
import { ask } from "./api.js";
import { element } from "./dom.js";
import { later, row, shortList } from "./parts.js";
import { join, rememberName, searchFor, split, token } from "./query.js";
import { words } from "./words.js";

const SHOWN = 3;
const MOST_LISTED = 50;
const MOST_BEGINNING = 6;
/** Grouping reads every article of the name, so a full name with more than these waits for a click. */
const MOST_UNASKED = 500;

export function namesakes({ persons, total, namesakes: known, kind }, signal) {
  const say = words();
  if (kind === "taxon" || !persons.length || (total < 2 && !known.length)) return null;
  const section = element("section", { id: "namesakes", class: "choices", tabindex: "-1" });
  const load = () => later(section, say.lookingForNamesakes, async () =>
    bearers((await ask("search", [...hitParameters(), ["size", 0], ["namesakes", true]], signal)).namesakes));
  const isShared = !persons[0].id;
  if (known.length) return later(section, "", async () => bearers(known));
  if (isShared || Math.max(total, ...persons[0].matches.map((own) => own.documents)) <= MOST_UNASKED) return load();
  const button = element("button", { class: "plain" }, say.tellApart);
  button.addEventListener("click", () => load().focus());
  section.append(element("p", {}, button));
  return section;
}

function bearers(found) {
  const say = words();
  const rows = found.filter(({ documents }) => documents).slice(0, MOST_LISTED).map(
    ({ key, label, documents, is_chosen: isChosen }) =>
      row(address({ namesake: key }), label || say.person, documents, { id: `namesake-${key}`, "aria-current": isChosen }));
  // This line takes the place of the one that said to wait, so the hits below do not move.
  if (found.length < 2) return element("p", { class: "quiet" }, say.noNamesakes);
  return [element("h2", {}, say.namesakes, " ", element("small", {}, say.guessed)), shortList(rows, SHOWN)];
}

/** Where the text is nobody's name as typed, offers the people whose names begin so. */
export function beginnings({ persons, total }, signal) {
  const parts = split(current("q"));
  const typed = persons.find((own) => own.corrected)?.typed ?? (total ? "" : parts.text);
  if (!typed || !parts.text.includes(typed)) return null;
  const choice = ({ id, name, documents }) => {
    rememberName(id, name);
    const q = join({ ...parts, text: parts.text.replace(typed, ""), after: [...parts.after, token(id)] });
    const made = row(searchFor(q), name, documents);
    // The count is the person's own, so it would mislead beside other words.
    if (q !== token(id)) made.firstChild.replaceWith(element("a", { href: searchFor(q) }, name));
    return made;
  };
  return later(element("section", { id: "beginnings", class: "choices" }), "", async () => {
    const parameters = [["q", typed], ["limit", MOST_BEGINNING], ["brief", true], ...documentFilters()];
    // The hits stand without this offer, and a long text is refused as a name.
    const { people } = await ask("people", parameters, signal).catch(() => ({ people: [] }));
    return people.length && [element("h2", {}, words("beginnings", { typed })), element("ul", {}, people.map(choice))];
  });
}
