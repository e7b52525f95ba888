// The marks that go with an arrow on any board. An arrow is { text, path, style, label, opacity, wide, move, chance }.
// It has a `move` if a click on its badge asks about that move.

import { percent, svg } from "./dom.js";

export const at = ({ x, y }) => `translate(${x} ${y})`;

export const badge = ({ style, label, opacity = 1, move }, spot) =>
  svg(
    "g",
    { class: `badge ${style}`, transform: at(spot), opacity: (1 + opacity) / 2, "data-move": move },
    move && svg("title", {}, `Why not ${move}?`),
    svg("circle", { r: 16 }),
    svg("text", { y: 7 }, label),
  );

const briefly = (share) => percent(share).replace("under ", "<").replace("over ", ">");

export const chanceTag = ({ text, chance }, spot) =>
  chance != null &&
  svg(
    "g",
    { class: "chance", transform: at(spot), "data-move": text },
    svg("rect", { x: -25, y: -13, width: 50, height: 26, rx: 6 }),
    svg("text", { y: 7, textLength: chance > 0.99 ? 46 : null, lengthAdjust: "spacingAndGlyphs" }, briefly(chance)),
  );
