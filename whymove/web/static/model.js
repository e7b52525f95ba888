// The mined model: its sliders, the game's place in it, and what lies behind an activity.

import { newestOnly, post } from "./api.js";
import { button, byId, counted, fill, html, onEnter, percent, revealBoard, sentence } from "./dom.js";
import { openLogged } from "./game.js";
import { namesPieces, smallBoard } from "./picture.js";
import { panZoom } from "./shared/panzoom.js";
import { currentStudy, line, state, update, watch } from "./state.js";

const MARGIN = 10;
const LARGEST = 1.4; // pixels per unit, so that a model of three boxes is not blown up

const [panel, net] = [byId("mined"), byId("net")];
const { fit } = panZoom(net);
const sendModel = newestOnly("model", { onFailure: (error) => showModel({ problem: error.message }) });
const sendPlace = newestOnly("place", { mayWait: true });
let drawn = null; // the sliders' setting that the picture shows

const lens = () => ({ study: state.study, side: state.side, view: state.view });

// The page has its own legend, so the picture keeps only its boxes and arrows.
function insertPicture({ svg, boxes }) {
  const picture = new DOMParser().parseFromString(svg, "image/svg+xml").documentElement;
  for (const part of picture.querySelectorAll(".graph > :not(.node, .edge), title")) part.remove();
  for (const name of ["width", "height"]) picture.removeAttribute(name);
  for (const part of picture.querySelectorAll("[id]")) {
    part.dataset.id = part.id;
    part.removeAttribute("id");
    const activity = boxes[part.dataset.id];
    if (!activity) continue;
    Object.assign(part, { role: "button", tabIndex: 0, ariaLabel: activity });
    part.onclick = () => showActivity(activity);
    part.onkeydown = onEnter(part.onclick);
  }
  net.prepend(picture);
  const box = picture.getBBox();
  const width = Math.max(box.width + 2 * MARGIN, picture.clientWidth / LARGEST);
  const height = Math.max(box.height + 2 * MARGIN, (width * picture.clientHeight) / picture.clientWidth);
  const corner = [box.x + (box.width - width) / 2, box.y + (box.height - height) / 2];
  picture.setAttribute("viewBox", [...corner, width, height].join(" "));
  fit();
}

function coverageOf({ coverage, games, reduced, boxes }) {
  const events = html("strong", {}, `${percent(coverage.events)} of events`);
  if ("steps" in coverage) {
    return [
      "Covers ",
      events,
      " and ",
      html("strong", {}, `${percent(coverage.steps)} of steps`),
      ` in ${counted(games, "game")}.`,
    ];
  }
  const shown =
    reduced && ` Too large to draw whole: its ${new Set(Object.values(boxes)).size} busiest activities are shown.`;
  return [
    "Mined from ",
    events,
    " and ",
    html("strong", {}, `${percent(coverage.games)} of the ${counted(games, "game")}`),
    ".",
    shown,
  ];
}

function setSlider(id, [min, value, max], ofAll = "") {
  const slider = Object.assign(byId(id), { min, max });
  slider.value = value;
  byId(`${id}-shown`).textContent = value + ofAll;
}

function showModel(model, sliders) {
  panel.ariaBusy = false;
  net.querySelector(":scope > svg, :scope > p")?.remove();
  drawn = model.svg ? sliders : null;
  if (model.all_activities) setSlider("activities", model.activities, ` of ${model.all_activities}`);
  fill(byId("coverage"), model.svg && coverageOf(model));
  if (model.svg) {
    setSlider("paths", model.paths);
    insertPicture(model);
  } else {
    net.prepend(html("p", {}, sentence(model.problem)));
  }
  findPlace();
}

function placeInWords({ activity, drawn: isDrawn, fits, enabled }) {
  const here = activity ? ["This game is at ", html("strong", {}, activity)] : ["This game is at the start"];
  const strayed = state.miner === "directly-follows" ? ", by a path that is not shown." : ", and has left the net.";
  const next = enabled.length > 3 ? `${enabled.length} activities` : enabled.map((name) => `“${name}”`).join(" or ");
  const isForeign = state.fen !== currentStudy().start || state.rules !== currentStudy().rules;
  return [
    here,
    isDrawn ? (fits === false ? strayed : ".") : ", which the picture leaves out.",
    next && ` Next: ${next}.`,
    isForeign && " The study's games had another start or other rules.",
  ];
}

function showPlace(place) {
  for (const part of net.querySelectorAll(".node, .edge")) {
    for (const [kind, ids] of Object.entries(place.nodes)) part.classList.toggle(kind, ids.includes(part.dataset.id));
  }
  fill(byId("place"), placeInWords(place));
  follow(net.querySelector(".zoomed .node.current"));
}

// A picture that is zoomed in moves along with the game.
function follow(node) {
  if (!node) return;
  const [box, frame] = [node.getBoundingClientRect(), net.getBoundingClientRect()];
  if (box.left > frame.left && box.right < frame.right && box.top > frame.top && box.bottom < frame.bottom) return;
  const { a: scale } = node.ownerSVGElement.getScreenCTM();
  const view = node.ownerSVGElement.viewBox.baseVal;
  view.x += (box.left + box.right - frame.left - frame.right) / 2 / scale;
  view.y += (box.top + box.bottom - frame.top - frame.bottom) / 2 / scale;
}

function findPlace() {
  if (drawn && state.mode === "play") return sendPlace({ model: drawn, line: line(), ply: state.ply }, showPlace);
  sendPlace();
  fill(byId("place"));
}

async function showExample(game, ply) {
  if (document.fullscreenElement) await document.exitFullscreen();
  await openLogged(game, { ply: ply - 1 });
  revealBoard();
}

async function showActivity(activity) {
  const { times, games, win_rate: winRate, rules, examples } = await post("activity", { ...lens(), activity });
  const dialog = byId("activity");
  const example = ({ game, ply, pieces, move }) =>
    button(
      { click: () => (dialog.close(), showExample(game, ply)) },
      smallBoard(pieces, move, namesPieces(state.view)),
      html("strong", {}, move.text),
      html("small", {}, `game ${game}, ply ${ply}`),
    );
  const rule = ({ text, share }) =>
    html("li", {}, text, html("small", {}, ` Decides ${percent(share)} of these moves.`));
  const score = winRate !== null && ` In those, ${state.side} scored ${percent(winRate)}; a draw counts half.`;
  const mover = examples[0]?.side ?? state.side;
  const noRule =
    mover === state.side
      ? "No mined rule accounts for this activity."
      : `This happens to ${state.side}: it comes about by moves of ${mover}, the other side, such as these.`;
  dialog.querySelector("h2").textContent = activity;
  fill(
    byId("activity-details"),
    html("p", {}, `${counted(times, "time")}, in ${counted(games, "game")}.`, score),
    rules.length ? html("ul", {}, rules.map(rule)) : html("p", { class: "muted" }, noRule),
    html("div", { class: "examples" }, examples.map(example)),
  );
  if (!dialog.open) dialog.showModal();
}

watch("mode study side view miner activities paths", () => {
  for (const key of ["side", "view", "miner"]) byId(key).value = state[key];
  byId("view").title = byId("view").selectedOptions[0]?.title ?? "";
  drawn = null;
  sendPlace();
  if (!state.study || state.mode !== "play") return sendModel();
  const sliders = { ...lens(), miner: state.miner, activities: state.activities, paths: state.paths };
  panel.ariaBusy = true;
  sendModel(sliders, (model) => showModel(model, sliders));
});
watch("frames ply", findPlace);

for (const key of ["side", "view", "miner"])
  byId(key).onchange = ({ target }) => update({ [key]: target.value, paths: null });
for (const key of ["activities", "paths"]) byId(key).oninput = ({ target }) => update({ [key]: target.valueAsNumber });
byId("enlarge").hidden = !document.fullscreenEnabled;
byId("enlarge").onclick = () => (document.fullscreenElement ? document.exitFullscreen() : panel.requestFullscreen());
