// Joins the board to the two modes, binds the keys, and starts the page.

import { readAddress } from "./address.js";
import { complain, post } from "./api.js";
import "./behaviour.js";
import { newBoard } from "./boards.js";
import { namesPieces } from "./checkers-picture.js";
import { jumpToMistake } from "./course.js";
import { byId, fill, onSubmit } from "./dom.js";
import { go, leaveSideLine, letAgentMove, play, undo } from "./game.js";
import "./maps.js";
import { ask, askWhyNot, cancel } from "./questions.js";
import { currentGame, currentStudy, frame, state, update, watch } from "./state.js";
import { offerChoices, paste } from "./toolbar.js";
import { playInTrial } from "./trial.js";

const makeMove = (move) => (state.mode === "trial" ? playInTrial(move) : play(move));
let board = null;
let boardsGame = null;

// The arrows of the legal moves carry the behaviour model's chances.
function arrowsWithChances() {
  const { arrows, chances } = state;
  if (chances?.position !== frame()) return arrows;
  return arrows.map((arrow) => ({ ...arrow, chance: chances.of.get(arrow.move) }));
}

function playView() {
  const { thinking, flipped, hints, shading, view, study } = state;
  const numbered = Boolean(study) && ((state.panel === "maps" && namesPieces(view)) || state.source === "paper");
  const rules = state.rules === "paper" ? " (paper rules)" : "";
  const status = (thinking ? "Agent to move…" : frame().status) + rules;
  const marks = hints && { arrows: arrowsWithChances(), shading };
  return { frame: frame(), playable: !thinking, flipped, numbered, ...marks, status };
}

function trialView() {
  const noGame = { pieces: (currentStudy() ?? state.frames[0]).pieces, legal: [], status: "No game has begun" };
  const { frame: shown = noGame, advice, side, ending, source } = state.trial ?? {};
  const status = ending === "resigned" ? "You resigned" : side && !advice && !ending ? "Agent to move…" : shown.status;
  return {
    frame: shown,
    playable: Boolean(advice),
    flipped: side === "white",
    numbered: source === "paper",
    arrows: advice?.arrows ?? [],
    status,
  };
}

watch("mode frames ply thinking flipped hints arrows shading chances pointed panel view source study trial", () => {
  if (boardsGame !== currentGame()) {
    [boardsGame, board] = [currentGame(), newBoard(currentGame(), { onMove: makeMove, onAsk: askWhyNot })];
    fill(byId("board"), board.element);
  }
  const view = state.mode === "trial" ? trialView() : playView();
  board.show({ arrows: [], shading: [], ...view, ...state.pointed });
  if (byId("status").textContent !== view.status) byId("status").textContent = view.status;
  byId("typed-move").readOnly = !view.playable || !view.frame.legal.length;
  byId("hints").checked = state.hints;
  for (const id of ["to-start", "back", "undo"]) byId(id).disabled = !state.ply;
  for (const id of ["forward", "to-end"]) byId(id).disabled = state.ply === state.moves.length;
  byId("agent-moves").disabled = Boolean(frame().result);
});

const BUTTONS = {
  "to-start": ["Home", () => go(0)],
  back: ["ArrowLeft", () => go(state.ply - 1)],
  forward: ["ArrowRight", () => go(state.ply + 1)],
  "to-end": ["End", () => go(Infinity)],
  undo: ["u", undo],
  "agent-moves": ["g", letAgentMove],
  flip: ["f", () => update({ flipped: !state.flipped })],
  hints: ["a", () => update({ hints: !state.hints })],
};
const KEYS = {
  Escape: () => (board.cancel?.(), complain(null)),
  t: () => byId("typed-move").focus(),
  "?": () => byId("keys").showModal(),
};
const PLAY_KEYS = {
  ...Object.fromEntries(Object.values(BUTTONS)),
  b: leaveSideLine,
  c: cancel,
  w: () => ask("why"),
  n: () => ask("why-not"),
  x: () => ask("what-next"),
  m: (event) => jumpToMistake(event.shiftKey ? -1 : 1),
};

const isTakenBy = (target) =>
  document.querySelector("dialog[open]") || target.matches("input:not([type=checkbox]), textarea, select");

addEventListener("keydown", (event) => {
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if (key === "Escape" && event.target === byId("typed-move")) event.target.blur();
  const action = KEYS[key] ?? (state.mode === "play" && PLAY_KEYS[key]);
  if (!action || !frame() || event.ctrlKey || event.metaKey || event.altKey || isTakenBy(event.target)) return;
  event.preventDefault();
  action(event);
});

addEventListener("paste", (event) => {
  const text = event.clipboardData.getData("text");
  if (text && state.mode === "play" && !isTakenBy(event.target)) paste(text);
});

addEventListener("unhandledrejection", (event) => {
  if (event.reason.constructor !== Error) return; // a fault of the page, and not a refusal
  event.preventDefault();
  complain(event.reason);
});

for (const [id, [, action]] of Object.entries(BUTTONS)) byId(id).onclick = action;
byId("show-keys").onclick = KEYS["?"];
byId("show-legend").onclick = () => byId("legend").showModal();
byId("problem").onclick = () => complain(null);
onSubmit("typed", () => {
  const { value, readOnly } = byId("typed-move");
  if (readOnly || !value.trim()) return;
  byId("typed-move").value = "";
  makeMove(value);
});

post("site").then((site) => {
  state.site = site;
  offerChoices(site);
  return readAddress();
});
