// Making elements. Strings always become text, never markup.

export const byId = (id) => document.getElementById(id);

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name, value);
    else if (value != null) element.setAttribute(name, value);
  }
  return fill(element, children);
}

// An attribute that is a function listens to the event of that name.
export const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

// Children may be nested in arrays, and those that are false, null or empty are left out.
export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

export const button = (attributes, ...children) => html("button", { type: "button", ...attributes }, children);

export const option = (value, text = value, title = null) => html("option", { value, title }, text);

export function onSubmit(id, action) {
  byId(id).addEventListener("submit", (event) => {
    event.preventDefault();
    action();
  });
}

// `aria-disabled` keeps the focus where it is, as `disabled` does not, but by itself it stops no event.
export function deafWhileDisabled(element) {
  const guard = (event) => element.ariaDisabled === "true" && event.stopPropagation();
  for (const kind of ["click", "mousemove", "focus"]) element.addEventListener(kind, guard, { capture: true });
  return element;
}

// In one column, the controls that change the board can be a screen below it.
export const revealBoard = () => byId("board").scrollIntoView({ block: "nearest" });

// What a real button does by itself, for a part of a picture.
export const onEnter = (action) => (event) => {
  if (event.key !== "Enter" && event.key !== " ") return;
  event.preventDefault();
  action(event);
};

export const percent = (share) =>
  share > 0 && share < 0.01 ? "under 1%" : share > 0.99 && share < 1 ? "over 99%" : `${Math.round(100 * share)}%`;

export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

export const capital = (text) => text[0].toUpperCase() + text.slice(1);

export const sentence = (text) => capital(text) + (/[.?]$/.test(text) ? "" : ".");

export const withCommands = (text) =>
  text.split(/`(whymove [^`]+)`/).map((part, index) => (index % 2 ? html("code", {}, part) : part));
