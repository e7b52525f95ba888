// Drawing a checkers board: squares, pieces and arrows, at 100 units a square.

import { svg } from "./dom.js";
import { at, badge, chanceTag } from "./marks.js";

export const SIZE = 800;
export const SQUARES = Array.from({ length: 32 }, (_, index) => index + 1);
const TO_CORNER = 50 * Math.SQRT2;
const CROWN = "m-18 13-4-24 13 11 9-17 9 17 13-11-4 24z";

// Red is at the bottom, unless the board is flipped.
export function centre(square, flipped) {
  const row = Math.floor((square - 1) / 4);
  const column = 7 - 2 * ((square - 1) % 4) - (row % 2 ? 0 : 1);
  const [x, y] = [100 * column + 50, 750 - 100 * row];
  return flipped ? { x: SIZE - x, y: SIZE - y } : { x, y };
}

export function square(number, flipped, attributes = {}) {
  return svg(
    "g",
    { class: "square", transform: at(centre(number, flipped)), "data-square": number, ...attributes },
    svg("rect", { x: -50, y: -50, width: 100, height: 100 }),
    svg("text", { y: -35, "aria-hidden": true }, String(number)),
    svg("circle", { r: 14 }),
  );
}

export const ground = () => svg("rect", { class: "ground", width: SIZE, height: SIZE });

// `numbered` shows the piece's id, by which the paper's labels name it.
export function piece({ side, king, id }, numbered = false) {
  const top = king ? svg("path", { d: CROWN }) : !numbered && svg("circle", { class: "rim", r: 20 });
  const number = numbered && svg("text", { y: king ? 11 : 9 }, String(id));
  return svg("g", { class: `piece ${side} ${king ? "king" : "man"}` }, svg("circle", { r: 33 }), top, number);
}

export function put(element, { x, y }) {
  element.style.transform = `translate(${x}px, ${y}px)`;
  return element;
}

// The point that lies `distance` from one point towards another, and `aside` to the right of that way.
function towards(from, to, distance, aside = 0) {
  const length = Math.hypot(to.x - from.x, to.y - from.y);
  const [x, y] = [(to.x - from.x) / length, (to.y - from.y) / length];
  return { x: from.x + x * distance - y * aside, y: from.y + y * distance + x * aside };
}

const listed = (points) => points.map(({ x, y }) => `${x},${y}`).join(" ");

export const shading = (list, flipped) =>
  list.map(({ places, style }) =>
    places.map((place) =>
      svg("rect", {
        class: `shade ${style}`,
        transform: at(centre(place, flipped)),
        x: -48,
        y: -48,
        width: 96,
        height: 96,
      }),
    ),
  );

// A label lies on the corner that its arrow crosses, and a chance on the light square above that. Neither hides a piece.
export function arrows(list, flipped) {
  const taken = new Map();
  const drawn = list.map((arrow) => {
    const { path, style, label, opacity = 1, wide, move } = arrow;
    const points = path.map((number) => centre(number, flipped));
    const [before, end] = points.slice(-2);
    const width = wide ? 16 : 10;
    const neck = (aside) => towards(end, before, 26 + width, aside);
    const shaft = [towards(points[0], points[1], 26), ...points.slice(1, -1), neck(0)];
    const body = svg(
      "g",
      { class: `arrow ${style}`, opacity, "data-move": move },
      svg("polyline", { points: listed(shaft), "stroke-width": width }),
      svg("polygon", { points: listed([towards(end, before, 6), neck(width + 7), neck(-width - 7)]) }),
    );
    if (!label && arrow.chance == null) return [body];
    const { x, y } = towards(points[0], points[1], TO_CORNER);
    const corner = [x, y].map(Math.round).join();
    const earlier = taken.get(corner) ?? 0;
    taken.set(corner, earlier + 1);
    const spot = towards(points[0], points[1], TO_CORNER, 34 * Math.ceil(earlier / 2) * (-1) ** earlier);
    const lightSide = Math.sign((x - points[0].x) * (y - points[0].y));
    const tag = chanceTag(arrow, { x: x + 25 * lightSide, y: y - 30 - 28 * earlier });
    return [body, label && badge(arrow, spot), tag];
  });
  return [drawn.map(([body]) => body), drawn.map(([, ...marks]) => marks)];
}

export function still(view) {
  const { pieces, flipped, numbered } = view;
  return svg(
    "svg",
    { class: "board small", viewBox: `0 0 ${SIZE} ${SIZE}`, "aria-hidden": true },
    ground(),
    SQUARES.map((number) => square(number, flipped)),
    shading(view.shading, flipped),
    pieces.map((one) => put(piece(one, numbered), centre(one.square, flipped))),
    arrows(
      view.arrows.map((arrow) => ({ ...arrow, wide: true })),
      flipped,
    ),
  );
}

export const namesPieces = (view) => view === "paper" || view === "direction";
