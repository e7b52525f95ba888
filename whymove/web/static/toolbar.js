// Choosing the study, the players and the game.

import { complain, post } from "./api.js";
import { button, byId, counted, fill, html, onSubmit, revealBoard, sentence } from "./dom.js";
import { open, openLogged, openRecord } from "./game.js";
import { currentStudy, frame, state, update, usualAgent, watch } from "./state.js";

const option = (value, text = value, title = null) => html("option", { value, title }, text);

export function offerChoices({ studies, agents, views, miners }) {
  document.body.classList.toggle("no-study", !studies.length);
  fill(
    byId("study"),
    studies.map(({ name, games }) => option(name, `${name} (${counted(games, "game")})`)),
  );
  fill(
    byId("agent"),
    agents.map(({ name }) => option(name)),
  );
  fill(
    byId("view"),
    views.map(({ name, about }) => option(name, name, about)),
  );
  fill(
    byId("miner"),
    miners.map((name) => option(name)),
  );
}

watch("study", () => {
  const study = currentStudy();
  const start = (fen, rules, text) => option(JSON.stringify({ fen, rules, moves: [] }), text);
  fill(
    byId("start-from"),
    study && start(study.start, study.rules, "The study's start"),
    ["3v3", "6v6", "12v12"].map((name) => start(name, "english", name)),
    start("3v3", "paper", "3v3, paper's rules"),
  );
  fill(
    byId("side"),
    ["red", "white"].map((side) => option(side, study?.sides.includes(side) ? side : `${side}, the opponent`)),
  );
  byId("side").value = state.side;
  byId("study").value = state.study;
  byId("game-number").max = study?.games;
});

watch("agent", () => {
  const given = state.site.agents.find(({ name }) => name === state.agent);
  const [, name, options] = given ? [null, given.name, ""] : state.agent.match(/([^:]*):?(.*)/s);
  const usual = state.site.agents.find((agent) => agent.name === name)?.options;
  byId("agent").value = name;
  Object.assign(byId("options"), {
    value: options,
    placeholder: usual || "no options",
    title: usual ?? "",
    disabled: !usual,
  });
});

watch("you game mode", () => {
  byId("you").value = state.you;
  if (state.game) byId("game-number").value = state.game;
  document.body.dataset.mode = state.mode;
  for (const tab of document.querySelectorAll("nav button")) tab.ariaPressed = tab.dataset.mode === state.mode;
});

function chooseAgent() {
  const options = byId("options").value.trim();
  update({ agent: byId("agent").value + (options && `:${options}`) });
}

// A logged game goes with its study, but your own stays on the board.
function chooseStudy(study) {
  if (state.trial && !state.trial.ending) {
    byId("study").value = state.study;
    return complain("a game of the human study is going on; finish or resign it first");
  }
  const agent = state.agent === usualAgent(currentStudy()) ? usualAgent(study) : state.agent;
  const changes = { study: study.name, side: study.sides[0], agent, trial: null, paths: null };
  const { logged, fen, moves } = state.record;
  if (!logged && (moves.length || fen !== currentStudy().start)) return update(changes);
  open({ fen: study.start, rules: study.rules, moves: [] }, { ...changes, ...seated(state.seat) });
}

const seated = (side) => ({ you: side, seat: side, flipped: side === "white" });

function titleOf({ number, tags, moves, result }) {
  const players = tags.Black || tags.White ? `${tags.Black ?? "?"} v ${tags.White ?? "?"}` : "";
  return `${number}. ${[players, tags.Event, `${moves.length} plies`, result !== "*" && result].filter(Boolean).join(", ")}`;
}

async function showPaste() {
  if (!byId("paste").open) byId("paste").showModal();
  byId("this-fen").value = frame().fen;
  const { id, number, loaded, logged, ...game } = state.record;
  byId("this-pdn").value = (await post("pdn", game)).pdn;
}

const refused = ({ message }) => ({ games: [], problems: [message] });

// One game is opened at once. Of several, the player picks one.
export async function paste(text) {
  const { games, problems } = await post("paste", { text }).catch(refused);
  const pick = (game) => (byId("paste").close(), openRecord(game).then(revealBoard));
  const isPlain = games.length === 1 && !problems.length;
  byId("pasted").value = text;
  fill(
    byId("paste-problems"),
    problems.map((problem) => html("p", {}, sentence(problem))),
  );
  fill(byId("paste-games"), !isPlain && games.map((game) => button({ click: () => pick(game) }, titleOf(game))));
  return isPlain ? pick(games[0]) : showPaste();
}

// Each game gets a seed of its own, or the agent would answer the same moves in the same way every time.
onSubmit("new-game", () => {
  const seed = Math.floor(Math.random() * 1e6);
  open(JSON.parse(byId("start-from").value), { ...seated(state.seat), seed }).then(revealBoard);
});
onSubmit("logged", () => {
  document.activeElement.blur(); // so that the arrow keys step through the game
  openLogged(byId("game-number").valueAsNumber).then(revealBoard);
});
onSubmit("agent-form", chooseAgent);
onSubmit("paste-form", () => paste(byId("pasted").value));
byId("options").onchange = chooseAgent;
byId("agent").onchange = ({ target }) => update({ agent: target.value });
byId("you").onchange = ({ target }) => update(seated(target.value));
byId("study").onchange = ({ target }) => chooseStudy(state.site.studies[target.selectedIndex]);
byId("show-paste").onclick = showPaste;
for (const tab of document.querySelectorAll("nav button")) {
  tab.onclick = () => update({ mode: tab.dataset.mode, pointed: null });
}
