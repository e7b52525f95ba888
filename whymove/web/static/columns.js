// The board of Connect Four, at 100 units a cell. A click on a column drops a disc there.

import { complain } from "./api.js";
import { fill, onEnter, svg } from "./dom.js";
import { badge, chanceTag } from "./marks.js";

const [TOP, SIDE, FOOT] = [84, 30, 40]; // the margins, for marks and for the numbers of rows and columns

const upTo = (count) => Array.from({ length: count }, (_, index) => index + 1);
const across = (column) => SIDE + 100 * column - 50;
const down = (row, { height }) => TOP + 100 * (height - row) + 50;

const frameOf = ({ width, height }, attributes) =>
  svg("svg", { viewBox: `0 0 ${SIDE + 100 * width + 10} ${TOP + 100 * height + FOOT}`, ...attributes });

function grid({ pieces, shading }, size) {
  const sideAt = (column, row) => pieces.find((disc) => disc.column === column && disc.row === row)?.side;
  const disc = (column, row) =>
    svg("circle", {
      class: sideAt(column, row) ? `piece ${sideAt(column, row)}` : "hole",
      cx: across(column),
      cy: down(row, size),
      r: 40,
    });
  const shade = (style, [column, row]) =>
    svg("rect", { class: `shade ${style}`, x: across(column) - 48, y: down(row, size) - 48, width: 96, height: 96 });
  const number = (x, y, value) => svg("text", { class: "number", x, y }, String(value));
  return [
    svg("rect", { class: "ground", width: "100%", height: "100%" }),
    svg("rect", { class: "rack", x: SIDE, y: TOP, width: 100 * size.width, height: 100 * size.height, rx: 10 }),
    shading.map(({ places, style }) => places.map((place) => shade(style, place))),
    upTo(size.width).map((column) => upTo(size.height).map((row) => disc(column, row))),
    upTo(size.width).map((column) => number(across(column), down(1, size) + 78, column)),
    upTo(size.height).map((row) => number(SIDE / 2, down(row, size) + 7, row)),
  ];
}

// The numbered moves of a line are rings where they land. Any other move is marked over its column.
function arrows({ pieces, arrows }, size) {
  const line = arrows.filter(({ label }) => /^\d+$/.test(label));
  const others = arrows.filter((arrow) => !line.includes(arrow));
  const dropped = (column, moves) =>
    pieces.filter((disc) => disc.column === column).length + moves.filter(({ text }) => +text === column).length;
  const ring = ({ text, style, label }, ply) =>
    svg(
      "g",
      {
        class: `ring ${style} ${(pieces.length + ply) % 2 ? "yellow" : "red"}`,
        transform: `translate(${across(+text)} ${down(dropped(+text, line.slice(0, ply + 1)), size)})`,
      },
      svg("circle", { r: 33 }),
      svg("text", { y: 12 }, label),
    );
  const pointer = (arrow) => {
    const fellows = others.filter(({ text }) => text === arrow.text);
    const x = across(+arrow.text) + 34 * (fellows.indexOf(arrow) - (fellows.length - 1) / 2);
    const half = arrow.wide ? 30 : 16;
    return [
      svg(
        "g",
        { class: `arrow ${arrow.style}`, opacity: arrow.opacity, "data-move": arrow.move },
        svg("polygon", { points: `${x - half},60 ${x + half},60 ${x},${TOP + 2}` }),
      ),
      arrow.label && badge(arrow, { x, y: 46 }),
      chanceTag(arrow, { x, y: 15 }),
    ];
  };
  return [line.map(ring), others.map(pointer)];
}

export const still = (view, size) =>
  fill(frameOf(size, { class: "board columns small", "aria-hidden": true }), grid(view, size), arrows(view, size));

export class Board {
  #view;
  #isSent = false; // a move is on its way, so the second half of a double click does nothing

  constructor({ onMove, onAsk }, size) {
    Object.assign(this, { onMove, size, picture: svg("g", { "aria-hidden": true }) });
    this.columns = upTo(size.width).map((column) =>
      svg("rect", {
        class: "column",
        x: across(column) - 50,
        y: TOP,
        width: 100,
        height: 100 * size.height,
        role: "button",
        tabindex: 0,
        "data-column": column,
        click: () => this.#drop(column),
        keydown: onEnter(() => this.#drop(column)),
      }),
    );
    const click = ({ target }) => target.closest(".badge[data-move]") && onAsk(target.closest(".badge").dataset.move);
    this.element = fill(frameOf(size, { class: "board columns", click }), this.picture, this.columns);
  }

  show(view) {
    this.#view = view;
    const shown = { pieces: view.frame.pieces, ...view };
    const last = !view.pieces && view.frame.last && shown.pieces.at(-1);
    const dot = last && svg("circle", { class: "last", cx: across(last.column), cy: down(last.row, this.size), r: 9 });
    fill(this.picture, grid(shown, this.size), dot, arrows(shown, this.size));
    this.element.classList.toggle("preview", Boolean(view.pieces));
    for (const [index, element] of this.columns.entries()) {
      const discs = view.frame.pieces.filter(({ column }) => column === index + 1).map(({ side }) => side);
      element.ariaLabel = `Column ${index + 1}: ${discs.join(", ") || "empty"}`;
      element.ariaDisabled = !(view.playable && view.frame.legal.some(({ text }) => +text === index + 1));
    }
  }

  async #drop(column) {
    if (this.#isSent || !this.#view.playable || this.#view.frame.result) return;
    this.#isSent = true;
    await this.onMove(String(column)).catch(complain);
    this.#isSent = false;
  }
}
