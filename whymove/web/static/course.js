// The game's moves and comments, and the graph of winning chances.

import { newestOnly } from "./api.js";
import { button, byId, fill, html, percent, revealBoard, svg } from "./dom.js";
import { go, goAlong, isInSideLine, leaveSideLine } from "./game.js";
import { linesOf, sharedPlies } from "./record.js";
import { currentGame, isCheckers, line, state, update, watch } from "./state.js";

const TAG_NAMES = { Black: "Red" };

const graph = byId("graph");
const send = newestOnly("review", { mayWait: true });

const mistakes = () => state.review?.moves.filter(({ mistake }) => mistake) ?? [];

// A mistake is shown from the position before it.
function mistakeToward(direction) {
  const isAskedHere = state.question === "why-not" && state.asked === state.moves[state.ply];
  if (direction < 0) return mistakes().findLast(({ ply }) => ply <= state.ply);
  return mistakes().find(({ ply }) => ply > state.ply + isAskedHere);
}

function showMistake({ ply }) {
  go(ply - 1, { question: "why-not", asked: state.moves[ply - 1] });
  revealBoard();
}

export function jumpToMistake(direction) {
  const mistake = mistakeToward(direction);
  if (mistake) showMistake(mistake);
}

const plyWidth = () => graph.clientWidth / Math.max(state.moves.length + 1, 20);

// Red's lead rises from the middle, and white's hangs from it.
function drawGraph() {
  const [width, height, step] = [graph.clientWidth, graph.clientHeight, plyWidth()];
  const standings = state.review ? [state.review.start, ...state.review.moves.map(({ standing }) => standing)] : [];
  const y = ({ chances }) => height * (1 - chances);
  const bar = (standing, ply) =>
    svg("rect", {
      class: `${standing.chances > 0.5 ? "red" : "white"} ${standing.proven ? "proven" : "estimated"}`,
      x: ply * step,
      y: Math.min(y(standing), height / 2),
      width: step,
      height: Math.abs(y(standing) - height / 2),
    });
  const dot = (move) =>
    svg(
      "circle",
      { cx: move.ply * step, cy: height / 2, r: 5, click: (event) => (event.stopPropagation(), showMistake(move)) },
      svg("title", {}, `${move.label} ${move.note}`),
    );
  const now = (state.ply + 0.5) * step;
  fill(
    graph,
    standings.map(bar),
    svg("path", { class: "axis", d: `M0 ${height / 2}H${width}` }),
    svg("path", { class: "now", d: `M${now} 0V${height}` }),
    svg("text", { x: 6, y: 13 }, "red leads"),
    svg("text", { x: 6, y: height - 6 }, "white leads"),
    mistakes().map(dot),
  );
}

// What the review says of the move that is asked about or was just played, and else of the whole game.
function summary() {
  const { review, moves, ply, question, asked } = state;
  if (!moves.length || !isCheckers()) return "";
  if (review?.moves.length !== moves.length) return "Analysing the game…";
  const move = review.moves[question === "why-not" && asked === moves[ply] ? ply : ply - 1];
  const chances = (review.moves[ply - 1]?.standing ?? review.start).chances;
  const leader = `${chances < 0.5 ? "White" : "Red"}'s winning chances: ${percent(Math.max(chances, 1 - chances))}.`;
  if (move?.better) return `${move.label} Better is ${move.better}. ${leader}`;
  const found = mistakes().length;
  return `${found || "No"} mistake${found > 1 ? "s" : ""} found. ${leader}`;
}

function enableJumps() {
  byId("review-summary").textContent = summary();
  byId("previous-mistake").disabled = !mistakeToward(-1);
  byId("next-mistake").disabled = !mistakeToward(1);
}

// One move of a line. It has a `data-ply` if the line on the board has it too.
function moveButton(moves, index, isFirst) {
  const isShown = index < sharedPlies(moves, state.moves);
  const graded = isShown ? state.review?.moves[index] : null;
  const mark = graded?.mark || (moves === state.record.moves && state.record.marks[index + 1]?.replace("*", ""));
  const turn = index + (state.frames[0].side === "white");
  // In other games a side may move twice running, so each ply has its number.
  const number = isCheckers() ? `${Math.floor(turn / 2) + 1}${turn % 2 ? "…" : "."} ` : `${index + 1}. `;
  const isNumbered = isFirst || turn % 2 === 0 || !isCheckers();
  const attributes = {
    "data-ply": isShown ? index + 1 : null,
    tabindex: -1,
    title: graded?.note,
    class: graded?.mistake ? "mistake" : null,
    click: () => (goAlong(moves, index + 1), revealBoard()),
  };
  return button(attributes, isNumbered && html("small", {}, number), moves[index], mark);
}

// A line's moves from `first` on. After each stand its comment, and the side lines that leave there.
function movesOf(moves, first) {
  const lines = linesOf(state.record);
  const leaving = lines.slice(1).flatMap((side, index) => {
    const shared = lines.slice(0, index + 1).map((earlier) => sharedPlies(side, earlier));
    const from = Math.max(...shared);
    return lines[shared.indexOf(from)] === moves ? [{ side, from, after: Math.min(from, moves.length - 1) }] : [];
  });
  return moves
    .slice(first)
    .map((_, step) => [
      moveButton(moves, first + step, !step),
      moves === lines[0] && comment(step + 1),
      leaving
        .filter(({ after }) => after === first + step)
        .map(({ side, from }) => html("span", { class: "variation" }, movesOf(side, from))),
    ]);
}

const comment = (ply) => state.record.comments[ply] && html("span", { class: "comment" }, state.record.comments[ply]);

function listMoves() {
  const { tags, result, moves } = state.record;
  // An agent's name is followed by its options.
  const tag = ([name, value]) =>
    html(
      "span",
      { title: value },
      html("small", {}, `${Object.hasOwn(TAG_NAMES, name) ? TAG_NAMES[name] : name} `),
      ["Black", "White", ...currentGame().sides].includes(name) ? value.replace(/:\w+=.*/, "") : value,
    );
  fill(byId("tags"), Object.entries(result === "*" ? tags : { ...tags, Result: result }).map(tag));
  fill(
    byId("moves"),
    comment(0),
    movesOf(moves, 0),
    !moves.length && html("span", { class: "muted" }, "No moves yet."),
  );
  byId("leave-side-line").hidden = !isInSideLine();
  markMove();
}

function markMove() {
  const [list, scroller] = [byId("moves"), byId("record")];
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const current = list.querySelector(`[data-ply="${state.ply}"]`);
  current?.setAttribute("aria-current", "step");
  scroller.scrollTop = current ? current.offsetTop - scroller.clientHeight / 2 + current.offsetHeight / 2 : 0;
}

watch("mode frames", () => send(state.mode === "play" && isCheckers() && line(), (review) => update({ review })));
watch("frames record review", listMoves);
watch("ply", markMove);
watch("frames ply review", drawGraph);
watch("frames ply review question asked", enableJumps);
new ResizeObserver(drawGraph).observe(graph);

graph.onclick = (event) => go(Math.floor((event.clientX - graph.getBoundingClientRect().left) / plyWidth()));
byId("leave-side-line").onclick = leaveSideLine;
byId("previous-mistake").onclick = () => jumpToMistake(-1);
byId("next-mistake").onclick = () => jumpToMistake(1);
