// The game's moves and comments, and the graph of who is ahead.

import { newestOnly } from "./api.js";
import { button, byId, fill, html, svg } from "./dom.js";
import { go } from "./game.js";
import { line, state, update, watch } from "./state.js";

const RED_WINS = { "1-0": 1, "1/2-1/2": 0, "0-1": -1 };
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

const showMistake = ({ ply }) => go(ply - 1, { question: "why-not", asked: state.moves[ply - 1] });

export function jumpToMistake(direction) {
  const mistake = mistakeToward(direction);
  if (mistake) showMistake(mistake);
}

const plyWidth = () => graph.clientWidth / Math.max(state.moves.length + 1, 20);

// A proven win fills its half. An estimate, in pieces, only nears that.
function drawGraph() {
  const [width, height, step] = [graph.clientWidth, graph.clientHeight, plyWidth()];
  const standings = state.review ? [state.review.start, ...state.review.moves.map(({ standing }) => standing)] : [];
  const bar = ({ lead, result, proven }, ply) => {
    const share = result ? RED_WINS[result] : 0.8 * Math.tanh(lead / 2);
    const reach = (Math.abs(share) * height) / 2;
    const kind = `${share > 0 ? "red" : "white"} ${proven ? "proven" : "estimated"}`;
    return svg("rect", {
      class: kind,
      x: ply * step,
      y: height / 2 - (share > 0 ? reach : 0),
      width: step,
      height: reach,
    });
  };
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
    svg("text", { x: width - 6, y: 13 }, "red ahead"),
    svg("text", { x: width - 6, y: height - 6 }, "white ahead"),
    svg("path", { class: "now", d: `M${now} 0V${height}` }),
    mistakes().map(dot),
  );
}

function enableJumps() {
  byId("previous-mistake").disabled = !mistakeToward(-1);
  byId("next-mistake").disabled = !mistakeToward(1);
}

function listMoves() {
  const { tags = {}, comments = {} } = state.record ?? {};
  const whiteStarts = state.frames[0].side === "white";
  const comment = (ply) => comments[ply] && html("span", { class: "comment" }, comments[ply]);
  const entry = (move, index) => {
    const graded = state.review?.moves[index];
    const isRed = state.frames[index].side === "red";
    const number = `${Math.floor((index + whiteStarts) / 2) + 1}${isRed ? "." : "…"} `;
    const attributes = {
      "data-ply": index + 1,
      tabindex: -1,
      title: graded?.note,
      class: graded?.mistake ? "mistake" : null,
    };
    return [button(attributes, (isRed || !index) && html("small", {}, number), move, graded?.mark), comment(index + 1)];
  };
  // An agent's name is followed by its options.
  const tag = ([name, value]) =>
    html(
      "span",
      { title: value },
      html("small", {}, `${Object.hasOwn(TAG_NAMES, name) ? TAG_NAMES[name] : name} `),
      ["Black", "White"].includes(name) ? value.replace(/:\w+=.*/, "") : value,
    );
  const result = state.record?.result ?? "*";
  fill(byId("tags"), Object.entries(result === "*" ? tags : { ...tags, Result: result }).map(tag));
  fill(
    byId("moves"),
    comment(0),
    state.moves.map(entry),
    !state.moves.length && html("span", { class: "muted" }, "No moves yet."),
  );
  markMove();
}

function markMove() {
  const [list, scroller] = [byId("moves"), byId("record")];
  list.querySelector("[aria-current]")?.removeAttribute("aria-current");
  const current = list.querySelector(`[data-ply="${state.ply}"]`);
  current?.setAttribute("aria-current", "step");
  scroller.scrollTop = current ? current.offsetTop - scroller.clientHeight / 2 + current.offsetHeight / 2 : 0;
}

watch("mode frames", () => send(state.mode === "play" && line(), (review) => update({ review })));
watch("frames record review", listMoves);
watch("ply", markMove);
watch("frames ply review", drawGraph);
watch("frames ply review question asked", enableJumps);
new ResizeObserver(drawGraph).observe(graph);

graph.onclick = (event) => go(Math.floor((event.clientX - graph.getBoundingClientRect().left) / plyWidth()));
byId("moves").onclick = ({ target }) => target.closest("button") && go(Number(target.closest("button").dataset.ply));
byId("previous-mistake").onclick = () => jumpToMistake(-1);
byId("next-mistake").onclick = () => jumpToMistake(1);
