// The page's address names the game, the ply, the question and the model, so each can be shared and gone back to.
// The rest of the record is too long for an address, so the browser keeps it with the entry of its history.

import { complain, post } from "./api.js";
import { open, openLogged } from "./game.js";
import { linesOf, startsWith, withLine } from "./record.js";
import {
  currentGame,
  currentStudy,
  gameNamed,
  isCheckers,
  state,
  studyOf,
  update,
  usualAgent,
  watch,
} from "./state.js";

const USUAL = { ...state };
const OPTIONAL = "mode seed question asked source panel other".split(" ");
const OF_MAPS = "side view miner activities paths".split(" ");
const SETTLE = 80; // ms; browsers limit how often an address may change

let shown = null; // the game and the line that the address names
let known = null; // the address as last read or written
let timer;

function address() {
  const [game, study] = [currentGame(), currentStudy()];
  const parts = { study: state.study, game: state.game };
  // Another game's moves may have commas in them.
  if (!state.game) Object.assign(parts, { fen: state.fen, moves: state.moves.join(isCheckers() ? "," : " ") });
  if (state.game || state.ply < state.moves.length) parts.ply = state.ply;
  if (state.you !== "both") parts.you = state.you;
  if (state.flipped !== (state.you === "white")) parts.flipped = state.flipped;
  if (!state.hints) parts.arrows = false;
  if (state.agent !== usualAgent()) parts.agent = state.agent;
  if (state.rules !== USUAL.rules) parts.rules = state.rules;
  const usual = { ...USUAL, side: study?.sides[0], view: game.views[0].name };
  for (const key of [...OPTIONAL, ...(state.panel === "maps" && study ? OF_MAPS : [])]) {
    if (state[key] !== usual[key]) parts[key] = state[key];
  }
  parts.trial = state.trial?.id;
  // Outside checkers the usual start is the empty text, which must not pass for the study's start.
  const given = Object.entries(parts).filter(([key, value]) => value != null && (value !== "" || key === "fen"));
  return `#${new URLSearchParams(given)}`.replace(/%(3A|2C|2F)/g, decodeURIComponent);
}

// A game or a line that is left or cut short stays in the browser's history.
function write() {
  if (location.hash !== known) return; // it was changed by hand, and is about to be read
  const { record, moves, seat } = state;
  const goesOn = !shown || (shown.id === record.id && startsWith(moves, shown.moves));
  history[goesOn ? "replaceState" : "pushState"]({ record, seat }, "", address());
  known = location.hash;
  shown = { id: record.id, moves };
}

// The record of this entry of the history. Going back within one game loses none of its later lines.
function keptRecord() {
  const record = history.state?.record;
  return record && record.id === state.record?.id ? linesOf(state.record).reduce(withLine, record) : record;
}

// The game and the study that an address is about. A FEN alone is one of English checkers.
function subjectOf(given) {
  const { games, studies } = state.site;
  const named = studies.find(({ name }) => `${name}/`.startsWith(`${given.get("study")}/`));
  const isFen = /:|^\d+v\d+$/.test(given.get("fen") ?? "");
  const game = gameNamed(given.get("rules") ?? (isFen ? "english" : named?.rules)) ?? games[0];
  const fits = named && gameNamed(named.rules).family === game.family;
  const problem =
    (given.has("rules") && !gameNamed(given.get("rules")) && `start the server with --rules ${given.get("rules")}`) ||
    (given.has("study") && !fits && `this server has no study ${given.get("study")} of ${game.family}`);
  return { game, study: (fits ? named : studyOf(game)) ?? null, problem };
}

export async function readAddress() {
  const { hash } = location;
  const given = new URLSearchParams(hash.slice(1));
  let { game, study, problem } = subjectOf(given);
  const seats = [...game.sides, "both"];
  const among = (key, choices) => (choices.includes(given.get(key)) ? given.get(key) : choices[0]);
  const whole = (key) => (/^\d{1,15}$/.test(given.get(key)) ? Number(given.get(key)) : null);
  const isGiven = ["fen", "moves", "game"].some((key) => given.has(key));
  const changes = {
    mode: among("mode", ["play", "trial"]),
    study: study?.name ?? null,
    ply: whole("ply"),
    you: among("you", isGiven ? ["both", ...seats] : seats),
    agent: given.get("agent") ?? usualAgent(study, game),
    seed: whole("seed") ?? 0,
    question: among("question", given.get("asked") ? ["why-not", "what-next"] : ["why", "what-next"]),
    asked: given.get("asked") ?? "",
    source: study ? among("source", ["all", "model", "paper"]) : "all",
    panel: among("panel", [OF_MAPS.some((key) => given.has(key)) ? "maps" : "habits", "habits", "compare", "maps"]),
    other: given.get("other"),
    side: among("side", [...(study?.sides ?? []), ...game.sides]),
    view: among(
      "view",
      game.views.map(({ name }) => name),
    ),
    miner: among("miner", [USUAL.miner, ...state.site.miners]),
    activities: whole("activities") || USUAL.activities,
    paths: whole("paths") || null,
    trial: null,
  };
  changes.flipped = given.has("flipped") ? given.get("flipped") === "true" : changes.you === "white";
  changes.hints = given.get("arrows") !== "false";
  changes.seat = history.state?.seat ?? among("you", seats);
  const record = keptRecord();
  const usual = { fen: study?.rules === game.name ? study.start : "", rules: game.name, moves: [] };
  const asked = {
    fen: given.get("fen") ?? usual.fen,
    rules: game.name,
    moves: (given.get("moves") ?? "")
      .split(game.family === "checkers" ? /[\s,]+/ : /\s+|(?<=^[\d,]+),/)
      .filter(Boolean),
  };

  [shown, known] = [null, null];
  try {
    if (given.has("trial")) changes.trial = await post("trial/step", { study: changes.study, id: given.get("trial") });
    const isLogged = given.has("game") && study && !problem;
    const opening =
      isLogged && !record
        ? openLogged(whole("game"), { ...changes, ply: changes.ply ?? 0 })
        : open(isLogged ? record : asked, { ...changes, record });
    if (!(await opening)) throw new Error(`the address names no position: ${asked.fen}`);
  } catch (error) {
    problem = error;
    await open(usual, changes);
  }
  if (problem) complain(problem);
  known = hash;
  update({}, true);
}

addEventListener("popstate", readAddress);
watch(`${[...OPTIONAL, ...OF_MAPS].join(" ")} study record frames ply you seat agent flipped hints trial`, () => {
  clearTimeout(timer);
  timer = setTimeout(write, SETTLE);
});
