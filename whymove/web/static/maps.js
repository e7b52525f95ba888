// The process maps: their sliders, the game's place in them, and what lies behind an activity.

import { newestOnly, post } from "./api.js";
import { namesPieces } from "./checkers-picture.js";
import { byId, counted, fill, html, onEnter, percent, sentence } from "./dom.js";
import { showExamples } from "./examples.js";
import { isAsStudied, line, state, update, watch } from "./state.js";
import { readNet, Viewer } from "./viewer.js";

const [panel, net] = [byId("maps"), byId("net")];
const viewer = new Viewer(net);
const sendModel = newestOnly("model", { onFailure: (error) => showModel({ problem: error.message }) });
const sendPlace = newestOnly("place", { mayWait: true });
const narrow = matchMedia("(max-width: 36rem)"); // where the frame is as high as it is wide
let drawn = null; // the sliders' setting that the picture shows
let drawnKind = null; // all of that but the sliders

const lens = () => ({ study: state.study, side: state.side, view: state.view });
const isShown = () => state.study && state.mode === "play" && state.panel === "maps";

function insertPicture({ svg, boxes }, isSameKind) {
  const { picture, key } = readNet(svg);
  for (const part of picture.querySelectorAll(".node")) {
    const activity = boxes[part.dataset.id];
    if (activity) Object.assign(part, { role: "button", tabIndex: 0, ariaLabel: activity });
  }
  byId("net-key").textContent = key;
  viewer.show(picture, isSameKind);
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
  const kind = model.svg && JSON.stringify([lens(), state.miner, sliders?.downward]);
  const isSameKind = kind === drawnKind;
  panel.ariaBusy = false;
  net.querySelector(":scope > p")?.remove();
  [drawn, drawnKind] = [model.svg && sliders, kind];
  if (model.all_activities) setSlider("activities", model.activities, ` of ${model.all_activities}`);
  fill(byId("coverage"), model.svg && coverageOf(model));
  if (model.svg) {
    setSlider("paths", model.paths);
    insertPicture(model, isSameKind);
  } else {
    viewer.clear();
    net.prepend(html("p", {}, sentence(model.problem)));
  }
  findPlace(!isSameKind);
}

function placeInWords({ activity, drawn: isDrawn, fits, enabled }) {
  const here = activity ? ["This game is at ", html("strong", {}, activity)] : ["This game is at the start"];
  const strayed = state.miner === "directly-follows" ? ", by a path that is not shown." : ", and has left the net.";
  const next = enabled.length > 3 ? `${enabled.length} activities` : enabled.map((name) => `“${name}”`).join(" or ");
  return [
    here,
    isDrawn ? (fits === false ? strayed : ".") : ", which the picture leaves out.",
    next && ` Next: ${next}.`,
    !isAsStudied() && " The study's games had another start or other rules.",
  ];
}

// A picture that is zoomed in moves along with the game, but not with a slider.
function showPlace(place, follows) {
  for (const part of net.querySelectorAll(".node, .edge")) {
    for (const [kind, ids] of Object.entries(place.nodes)) part.classList.toggle(kind, ids.includes(part.dataset.id));
  }
  fill(byId("place"), placeInWords(place));
  const current = net.querySelector(".node.current[role]") ?? net.querySelector(".node.current");
  if (follows) viewer.reveal(current);
}

function findPlace(follows) {
  const asked = drawn && isShown() && { model: drawn, line: line(), ply: state.ply };
  sendPlace(asked, (place) => showPlace(place, follows));
  if (!asked) fill(byId("place"));
}

async function showActivity(activity) {
  const { times, games, win_rate: winRate, rules, examples } = await post("activity", { ...lens(), activity });
  const rule = ({ text, share }) =>
    html("li", {}, text, html("small", {}, ` Decides ${percent(share)} of these moves.`));
  const score = winRate !== null && ` In those, ${state.side} scored ${percent(winRate)}; a draw counts half.`;
  const mover = examples[0]?.side ?? state.side;
  const noRule =
    mover === state.side
      ? "No habit accounts for this activity."
      : `This happens to ${state.side}: it comes about by moves of ${mover}, the other side, such as these.`;
  const details = [
    html("p", {}, `${counted(times, "time")}, in ${counted(games, "game")}.`, score),
    rules.length ? html("ul", {}, rules.map(rule)) : html("p", { class: "muted" }, noRule),
  ];
  showExamples({ title: activity, details, examples, numbered: namesPieces(state.view) });
}

function askForModel() {
  for (const key of ["side", "view", "miner"]) byId(key).value = state[key];
  byId("view").title = byId("view").selectedOptions[0]?.title ?? "";
  drawn = null;
  sendPlace();
  if (!isShown()) return sendModel();
  const { miner, activities, paths } = state;
  const sliders = { ...lens(), miner, activities, paths, downward: narrow.matches };
  panel.ariaBusy = true;
  sendModel(sliders, (model) => showModel(model, sliders));
}

watch("mode panel study side view miner activities paths", askForModel);
narrow.onchange = () => state.site && askForModel();
watch("study side view", () => viewer.clear()); // its boxes are of another log
watch("frames ply", () => findPlace(true));

const isBox = (target) => target.closest(".node[role]");
const openBox = ({ target }) => isBox(target) && showActivity(isBox(target).ariaLabel);
net.addEventListener("click", openBox);
net.addEventListener("keydown", (event) => isBox(event.target) && onEnter(openBox)(event));
net.addEventListener("focusin", ({ target }) => target.matches(":focus-visible") && viewer.reveal(isBox(target)));
for (const key of ["side", "view", "miner"])
  byId(key).onchange = ({ target }) => update({ [key]: target.value, paths: null });
for (const key of ["activities", "paths"]) byId(key).oninput = ({ target }) => update({ [key]: target.valueAsNumber });
