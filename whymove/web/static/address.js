// The page's address names the game, the ply, the question and the model, so each can be shared and gone back to.

import { complain, post } from "./api.js";
import { open, openLogged } from "./game.js";
import { currentStudy, state, update, usualAgent, watch } from "./state.js";

const USUAL = { ...state };
const OPTIONAL = "mode rules seed question asked source side view miner activities paths".split(" ");
const SETTLE = 80; // ms; browsers limit how often an address may change

let shown = null; // the game that the address names
let known = null; // the address as last read or written
let timer;

function address() {
  const parts = { study: state.study, game: state.game };
  if (!state.game) Object.assign(parts, { fen: state.fen, moves: state.moves.join(",") });
  if (state.game || state.ply < state.moves.length) parts.ply = state.ply;
  if (state.you !== "both") parts.you = state.you;
  if (state.agent !== usualAgent(currentStudy())) parts.agent = state.agent;
  const usual = { ...USUAL, side: currentStudy()?.sides[0] ?? "red" };
  for (const key of OPTIONAL) if (state[key] !== usual[key]) parts[key] = state[key];
  parts.trial = state.trial?.id;
  const given = Object.entries(parts).filter(([, value]) => value != null && value !== "");
  return `#${new URLSearchParams(given)}`.replace(/%(3A|2C|2F)/g, decodeURIComponent);
}

// A game that is replaced or cut short stays in the browser's history.
function write() {
  if (location.hash !== known) return; // it was changed by hand, and is about to be read
  const goesOn = !shown || (shown.fen === state.fen && shown.moves.every((move, ply) => move === state.moves[ply]));
  history[goesOn ? "replaceState" : "pushState"](null, "", address());
  known = location.hash;
  shown = { fen: state.fen, moves: state.moves };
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
  changes.flipped = changes.you === "white";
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
    const opening = isLogged ? openLogged(whole("game"), { ...changes, ply: changes.ply ?? 0 }) : open(asked, changes);
    if (!(await opening)) throw new Error(`the address names no position: ${asked.fen}`);
  } catch (error) {
    problem = error;
    await open(usual, changes);
  }
  if (problem) complain(problem);
  known = hash;
  update({}, true);
}

addEventListener("hashchange", readAddress);
watch(`${OPTIONAL.join(" ")} study game frames ply you agent trial`, () => {
  clearTimeout(timer);
  timer = setTimeout(write, SETTLE);
});
