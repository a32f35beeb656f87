// A person's page. Its address has the person's id, and an earlier id still leads to it.
import { address, current, freshAddress } from "./address.js";
import { element, outsideLink } from "./dom.js";
import { summary } from "./panel.js";
import { row, section } from "./parts.js";
import { rememberName, token } from "./query.js";
import { takeAway } from "./results.js";
import { articles, date, words } from "./words.js";

export function personPage(person) {
  const say = words();
  const { id, name, documents, description, other_descriptions: others, spellings, first, last, links } = person;
  rememberName(id, name);
  if (id !== current("person")) history.replaceState(history.state, "", address({ person: id }));
  const fact = (title, values) =>
    values.length && [element("dt", {}, title), values.map((value) => element("dd", {}, value))];
  return [
    element("div", { id: "person" },
      element("h1", {}, name),
      description && element("p", { class: "lead" }, [description, ...others].join(" · ")),
      element("a", { href: address({ order: "date" }), class: "button", "data-count": String(documents) },
        `${articles(documents)} →`),
      element("dl", {},
        fact(say.lastMention, last ? [article(last)] : []),
        fact(say.firstMention, first ? [article(first)] : []),
        fact(say.spellings, spellings.length ? [spellings.join(", ")] : []),
        fact(say.elsewhere, links.map((own) => outsideLink(own.url, own.id)))),
      takeAway()),
    element("aside", { id: "panel", tabindex: "-1", "aria-labelledby": "panel-title" },
      element("h2", { id: "panel-title" }, say.inTheArchive),
      summary(person),
      person.namesakes.length && section("same-name", say.sameName, element("ul", {}, person.namesakes.map(namesake)))),
  ];
}

const article = ({ title, date: published, url }) =>
  [element("time", { datetime: published }, date(published)), " · ", outsideLink(url, title || words().untitled)];

function namesake({ id, name, documents }) {
  rememberName(id, name);
  return row(freshAddress({ q: token(id) }), name, documents);
}
