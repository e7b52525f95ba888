// An answer's claims. Pointing at one shows its line on the board.

import { button, counted, html } from "./dom.js";
import { update } from "./state.js";

const ARROWS = 6; // more than this hide the board
const STEPS = 12;

let wantsDetails = false; // the reader has opened them, so later answers show theirs too

// Attributes that show something on the board while an element has the pointer or the focus.
// The pointer must move: text that appears under a resting one should not hide the answer's arrows.
export function pointing(pointed) {
  const show = (event) => {
    event.stopPropagation();
    if (event.currentTarget.ariaPressed !== "true") update({ pointed });
  };
  const hide = () => update({ pointed: null });
  return { mousemove: show, focus: show, mouseleave: hide, blur: hide };
}

// A line of text should not end inside a move.
export const unbroken = (text) =>
  text.split(/(\d+-\d+)/).map((part, index) => (index % 2 ? html("span", {}, part) : part));

const arrowOf = ({ text, path }, ply, label = "") => ({ text, path, style: ply % 2 ? "reply" : "move", label });

function claimOf(claim, kind, onPlay) {
  const { steps, changed } = claim;
  const arrows = steps.slice(0, ARROWS).map((step, ply) => arrowOf(step, ply, steps[1] && String(ply + 1)));
  const whole = changed ?? (steps.length ? { arrows } : null);
  const chip = (step, ply) =>
    button(
      {
        ...pointing({ pieces: step.pieces, arrows: [arrowOf(step, ply)], shading: [] }),
        title: onPlay && "Play the line to here",
        click: () => onPlay?.(...claim.line.slice(0, ply + 1)),
      },
      step.text,
    );
  return html(
    "div",
    { class: `claim ${kind}`, ...(whole && { tabindex: 0, ...pointing(whole) }) },
    html("span", { class: "text" }, unbroken(claim.text)),
    " ",
    html("span", { class: "source" }, claim.source),
    steps[1] && html("span", { class: "line" }, steps.slice(0, STEPS).map(chip)),
  );
}

// The answer's sentences, and then its details, folded away.
// `onPlay` gets the moves of a line, up to the one that was clicked.
export function claimsOf({ claims }, onPlay) {
  const elements = claims.map((claim, index) => claimOf(claim, index ? claim.part : "lead", onPlay));
  const details = elements.filter((_, index) => claims[index].detail);
  const click = ({ currentTarget }) => (wantsDetails = !currentTarget.parentNode.open);
  const summary = html("summary", { click }, counted(details.length, "more detail"));
  return [
    elements.filter((element) => !details.includes(element)),
    details.length && html("details", { class: "more", open: wantsDetails ? "" : null }, summary, details),
  ];
}
