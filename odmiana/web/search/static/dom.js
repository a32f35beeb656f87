/** Builds an element. Strings become text nodes, so nothing from an article is ever parsed as markup. */
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value) node.setAttribute(name, value);
  }
  node.append(...children.flat(Infinity).filter(Boolean));
  return node;
}

/** A passage with its highlights. Their offsets count code points, which JavaScript's strings do not. */
export function highlighted({ text, highlights }) {
  const characters = Array.from(text);
  const pieces = [];
  let done = 0;
  for (const [start, end] of highlights) {
    pieces.push(characters.slice(done, start).join(""), element("mark", {}, characters.slice(start, end).join("")));
    done = end;
  }
  return [...pieces, characters.slice(done).join("")];
}

/** The address as a URL if it leads to a web page, or else null. */
export function webAddress(text) {
  try {
    const url = new URL(text);
    return ["http:", "https:"].includes(url.protocol) ? url : null;
  } catch {
    return null;
  }
}

export const byId = (id) => document.getElementById(id);

/** A link to a page elsewhere, or only its content if the address is no web address. */
export function outsideLink(url, content, attributes = {}) {
  const target = webAddress(url);
  return target ? element("a", { href: target.href, rel: "noreferrer", ...attributes }, content) : content;
}
