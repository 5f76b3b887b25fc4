// Elements are made here and nowhere else. Text is only ever added as text.

/** el("td.number", {title: "…"}, "text", child, [children]). Null and false children are left out. */
function el(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  if (classes.length) element.className = classes.join(" ");
  if (children[0]?.constructor === Object) {
    for (const [name, value] of Object.entries(children.shift())) {
      if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
      else if (name === "style") Object.assign(element.style, value);
      else if (value !== null && value !== false) element.setAttribute(name, value);
    }
  }
  return fill(element, children);
}

function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter((child) => child || child === 0));
  return element;
}

function svg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  return fill(element, children);
}

/** An identifier that wraps after its separators, rather than in the middle of a word. */
function breakable(text) {
  return text.split(/(?<=[_.@:/])/).flatMap((part) => [part, el("wbr")]);
}

const joined = (...parts) => parts.filter(Boolean).join(" · ");
