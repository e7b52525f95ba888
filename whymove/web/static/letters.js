// The board of any other game: its text, over a list of the legal moves.

import { complain } from "./api.js";
import { button, fill, html, percent } from "./dom.js";

// The style sheet fits the letters to the board's size.
function textOf(pieces) {
  const [element, lines] = [html("pre", {}, pieces), pieces.split("\n")];
  element.style.setProperty("--rows", lines.length);
  element.style.setProperty("--columns", Math.max(...lines.map(({ length }) => length)));
  return element;
}

export const still = ({ pieces }) => html("div", { class: "board letters small" }, textOf(pieces));

export class Board {
  #listed = null; // the position whose moves are listed

  constructor({ onMove }) {
    Object.assign(this, { onMove, text: html("div", { class: "text" }), moves: html("div", { class: "moves" }) });
    this.element = html("div", { class: "board letters" }, this.text, this.moves);
  }

  show({ frame, pieces, playable, arrows }) {
    fill(this.text, textOf(pieces ?? frame.pieces));
    this.element.classList.toggle("preview", Boolean(pieces));
    if (frame !== this.#listed) this.#list(frame);
    for (const element of this.moves.children) {
      const { chance } = arrows.find(({ text }) => text === element.dataset.move) ?? {};
      element.ariaDisabled = !playable;
      fill(element.lastChild, chance != null && percent(chance));
    }
  }

  #list(frame) {
    const hadFocus = this.moves.contains(document.activeElement);
    // The second half of a double click would land on a move of the next position.
    const click = ({ currentTarget: { ariaDisabled, dataset }, detail }) =>
      ariaDisabled === "true" || detail > 1 || this.onMove(dataset.move).catch(complain);
    const move = ({ text }) => button({ "data-move": text, title: `Play ${text}`, click }, text, html("small"));
    this.#listed = frame;
    fill(this.moves, frame.legal.map(move));
    if (hadFocus) this.moves.firstChild?.focus({ preventScroll: true });
  }
}
