// The checkers board that is played on, by click, drag or keyboard. A move is entered square by square.

import { complain } from "./api.js";
import { fill, onEnter, svg } from "./dom.js";
import * as picture from "./checkers-picture.js";

export const { still } = picture;

const DRAG = 5; // pixels; a shorter move is a click

export class Board {
  #view = {}; // its `pieces` stand in for the frame's
  #path = []; // the squares picked so far
  #held = null; // the pointer's press on a piece
  #pieces = new Map();
  #isSent = false; // a move is on its way, so the second half of a double click does nothing

  constructor({ onMove, onAsk }) {
    const element = svg("svg", { class: "board", viewBox: `0 0 ${picture.SIZE} ${picture.SIZE}` });
    const layer = () => svg("g", { "aria-hidden": true });
    Object.assign(this, { element, onMove });
    this.squares = picture.SQUARES.map((number) => picture.square(number, false));
    this.layers = { shading: layer(), pieces: layer(), arrows: layer() };
    fill(element, picture.ground(), this.squares, Object.values(this.layers));

    element.addEventListener("pointerdown", (event) => {
      const move = event.target.closest(".badge")?.dataset.move;
      if (move) onAsk(move);
      else if (event.button === 0) this.#press(event);
    });
    element.addEventListener("pointermove", (event) => this.#drag(event));
    element.addEventListener("pointerup", (event) => this.#release(event));
    element.addEventListener("pointercancel", () => this.cancel());
    element.addEventListener(
      "keydown",
      onEnter((event) => this.#enter(Number(event.target.dataset.square))),
    );
    // A finger on a piece that can move drags it. Anywhere else it scrolls the page.
    element.addEventListener("touchstart", (event) => this.#held && event.preventDefault(), { passive: false });
  }

  show(view) {
    if (view.frame !== this.#view.frame || !view.playable) [this.#path, this.#held] = [[], null];
    this.#view = view;
    this.#draw();
    // After a move by keyboard the focus goes to a piece that can move, or Tab would lead off the board.
    const isStranded = !this.#path.length && this.element.querySelector(".square:focus-visible:not(.movable)");
    if (isStranded) this.element.querySelector(".movable")?.focus({ preventScroll: true });
  }

  cancel() {
    [this.#path, this.#held] = [[], null];
    this.#draw();
  }

  get #legal() {
    return this.#view.playable ? this.#view.frame.legal : [];
  }

  // The legal moves that begin with the squares picked so far.
  get #open() {
    const fits = ({ path }) => this.#path.every((square, step) => path[step] === square);
    return this.#path.length ? this.#legal.filter(fits) : [];
  }

  // A jump may be given hop by hop, or by its last square if that leaves no doubt.
  #pick(square) {
    if (this.#isSent) return true;
    if (!square) return this.cancel();
    const hops = this.#open.filter(({ path }) => path[this.#path.length] === square);
    const ends = square === this.#path.at(-1) ? [] : this.#open.filter(({ path }) => path.at(-1) === square);
    if (hops.length) this.#path = [...this.#path, square];
    else if (ends.length === 1) this.#path = ends[0].path;
    else if (ends.length) complain(`that may be ${ends.map(({ text }) => text).join(" or ")}; go square by square`);
    else if (square !== this.#path.at(-1)) {
      const canMove = this.#legal.some(({ path }) => path[0] === square);
      if (!canMove) this.#explainRefusal(square);
      this.#path = canMove ? [square] : [];
    }
    const whole = this.#open.find(({ path }) => path.length === this.#path.length);
    this.#draw();
    if (whole) this.#send(whole.text);
    return whole;
  }

  // A newcomer who overlooks a capture would otherwise find that nothing moves.
  #explainRefusal(square) {
    const { side, pieces } = this.#view.frame;
    const triesToMove = this.#path.length || pieces.some((piece) => piece.square === square && piece.side === side);
    if (triesToMove && this.#legal.length && this.#legal.every(({ captured }) => captured.length)) {
      complain(`a capture is forced: ${this.#legal.map(({ text }) => text).join(" or ")}`);
    }
  }

  async #send(move) {
    this.#isSent = true;
    await this.onMove(move).catch(complain);
    this.#isSent = false;
    this.cancel();
  }

  #enter(square) {
    if (this.#pick(square)) return;
    const next = this.#open[0]?.path[this.#path.length];
    if (next) this.squares[next - 1].focus();
  }

  #pointOf(event) {
    return new DOMPoint(event.clientX, event.clientY).matrixTransform(this.element.getScreenCTM().inverse());
  }

  #squareAt(event) {
    const point = this.#pointOf(event);
    const holds = ({ x, y }) => Math.abs(x - point.x) <= 50 && Math.abs(y - point.y) <= 50;
    return picture.SQUARES.find((square) => holds(picture.centre(square, this.#view.flipped)));
  }

  #press(event) {
    const square = this.#squareAt(event);
    const wasPicked = square === this.#path.at(-1);
    if (this.#pick(square) || !square || square !== this.#path.at(-1)) return;
    this.#held = { press: event, wasPicked, moved: false };
    this.element.setPointerCapture(event.pointerId);
  }

  #drag(event) {
    if (!this.#held) return;
    const { press } = this.#held;
    this.#held.moved ||= Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY) > DRAG;
    if (!this.#held.moved) return;
    const piece = this.layers.pieces.querySelector(".picked");
    piece.classList.add("dragged");
    if (piece.nextSibling) this.layers.pieces.append(piece);
    picture.put(piece, this.#pointOf(event));
  }

  #release(event) {
    if (!this.#held) return;
    const { moved, wasPicked } = this.#held;
    this.#held = null;
    if (moved) this.#pick(this.#squareAt(event));
    else if (wasPicked) this.cancel();
  }

  #draw() {
    const { frame, flipped, arrows, shading, pieces } = this.#view;
    this.#drawSquares();
    this.#drawPieces(pieces ?? frame.pieces);
    this.element.classList.toggle("preview", Boolean(pieces));
    fill(this.layers.shading, picture.shading(shading, flipped));
    fill(this.layers.arrows, this.#path.length ? [] : picture.arrows(arrows, flipped));
  }

  #drawSquares() {
    const { frame, flipped, pieces } = this.#view;
    for (const element of this.squares) {
      const number = Number(element.dataset.square);
      const piece = frame.pieces.find(({ square }) => square === number);
      const kinds = {
        movable: this.#legal.some(({ path }) => path[0] === number),
        target: this.#open.some(({ path }) => path[this.#path.length] === number),
        goal: this.#open.some(({ path }) => path.at(-1) === number),
        picked: this.#path.includes(number),
        last: !pieces && Boolean(frame.last?.path.includes(number)),
      };
      for (const [kind, holds] of Object.entries(kinds)) element.classList.toggle(kind, holds);
      const { x, y } = picture.centre(number, flipped);
      const isLive = kinds.movable || kinds.target;
      const attributes = {
        transform: `translate(${x} ${y})`,
        tabindex: isLive ? "0" : "-1",
        role: isLive ? "button" : "img",
        "aria-label": `${number}: ${piece ? `${piece.side} ${piece.king ? "king" : "man"}` : "empty"}`,
      };
      // Even the same value would have the square laid out and painted again.
      for (const [name, value] of Object.entries(attributes)) {
        if (element.getAttribute(name) !== value) element.setAttribute(name, value);
      }
    }
  }

  // A piece keeps its element from one position to the next, and so slides there.
  #drawPieces(pieces) {
    const { flipped, numbered } = this.#view;
    const jumped = this.#open[0]?.captured.slice(0, this.#path.length - 1) ?? [];
    const earlier = this.#pieces;
    this.#pieces = new Map();
    for (const piece of pieces) {
      const key = [piece.side, piece.id, piece.king, numbered].join();
      const element = earlier.get(key) ?? this.layers.pieces.appendChild(picture.piece(piece, numbered));
      const isPicked = piece.square === this.#path[0];
      this.#pieces.set(key, element);
      element.dataset.on = piece.square;
      element.classList.toggle("picked", isPicked);
      element.classList.toggle("jumped", jumped.includes(piece.square));
      if (isPicked && this.#held?.moved) continue;
      element.classList.remove("dragged");
      picture.put(element, picture.centre(isPicked ? this.#path.at(-1) : piece.square, flipped));
    }
    for (const [key, element] of earlier) if (!this.#pieces.has(key)) element.remove();
  }
}
