// The page's address names the game, the ply, the question and the model, so each can be shared and gone back to.
// The rest of the record is too long for an address, so the browser keeps it with the entry of its history.

import { complain, post } from "./api.js";
import { open, openLogged } from "./game.js";
import { linesOf, startsWith, withLine } from "./record.js";
import { currentStudy, state, update, usualAgent, watch } from "./state.js";

const USUAL = { ...state };
const OPTIONAL = "mode rules seed question asked source side view miner activities paths".split(" ");
const SETTLE = 80; // ms; browsers limit how often an address may change

let shown = null; // the game and the line that the address names
let known = null; // the address as last read or written
let timer;

function address() {
  const parts = { study: state.study, game: state.game };
  if (!state.game) Object.assign(parts, { fen: state.fen, moves: state.moves.join(",") });
  if (state.game || state.ply < state.moves.length) parts.ply = state.ply;
  if (state.you !== "both") parts.you = state.you;
  if (state.flipped !== (state.you === "white")) parts.flipped = state.flipped;
  if (!state.hints) parts.arrows = false;
  if (state.agent !== usualAgent(currentStudy())) parts.agent = state.agent;
  const usual = { ...USUAL, side: currentStudy()?.sides[0] ?? "red" };
  for (const key of OPTIONAL) if (state[key] !== usual[key]) parts[key] = state[key];
  parts.trial = state.trial?.id;
  const given = Object.entries(parts).filter(([, value]) => value != null && value !== "");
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

export async function readAddress() {
  const { hash } = location;
  const given = new URLSearchParams(hash.slice(1));
  const { studies, views, miners } = state.site;
  const among = (key, choices) => (choices.includes(given.get(key)) ? given.get(key) : choices[0]);
  const whole = (key) => (/^\d{1,15}$/.test(given.get(key)) ? Number(given.get(key)) : null);
  const named = studies.find(({ name }) => `${name}/`.startsWith(`${given.get("study")}/`));
  const study = named ?? studies[0];
  const isGiven = ["fen", "moves", "game"].some((key) => given.has(key));
  const changes = {
    mode: among("mode", ["play", "trial"]),
    study: study?.name ?? null,
    ply: whole("ply"),
    you: among("you", isGiven ? ["both", "red", "white"] : ["red", "white", "both"]),
    agent: given.get("agent") ?? usualAgent(study),
    seed: whole("seed") ?? 0,
    question: among("question", given.get("asked") ? ["why-not", "what-next"] : ["why", "what-next"]),
    asked: given.get("asked") ?? "",
    source: study ? among("source", ["all", "model", "paper"]) : "all",
    side: among("side", [study?.sides[0] ?? "red", "red", "white"]),
    view: among(
      "view",
      views.map(({ name }) => name),
    ),
    miner: among("miner", [USUAL.miner, ...miners]),
    activities: whole("activities") || USUAL.activities,
    paths: whole("paths") || null,
    trial: null,
  };
  changes.flipped = given.has("flipped") ? given.get("flipped") === "true" : changes.you === "white";
  changes.hints = given.get("arrows") !== "false";
  changes.seat = history.state?.seat ?? among("you", ["red", "white", "both"]);
  const record = keptRecord();
  const usual = { fen: study?.start ?? "3v3", rules: study?.rules ?? "english", moves: [] };
  const asked = {
    fen: given.get("fen") ?? usual.fen,
    rules: given.get("rules") ?? (given.has("fen") ? "english" : usual.rules),
    moves:
      given
        .get("moves")
        ?.split(/[\s,]+/)
        .filter(Boolean) ?? [],
  };

  [shown, known] = [null, null];
  let problem = given.has("study") && !named && `this server has no study ${given.get("study")}`;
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
watch(`${OPTIONAL.join(" ")} study record frames ply you seat agent flipped hints trial`, () => {
  clearTimeout(timer);
  timer = setTimeout(write, SETTLE);
});
