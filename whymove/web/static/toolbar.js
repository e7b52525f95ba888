// Choosing the study, the players, the game and the model's panel.

import { complain, post } from "./api.js";
import { button, byId, counted, fill, html, onSubmit, option, revealBoard, sentence } from "./dom.js";
import { open, openLogged, openRecord } from "./game.js";
import { currentGame, currentStudy, frame, gameNamed, isCheckers, settingsFor } from "./state.js";
import { state, studyOf, update, watch } from "./state.js";

const STARTS = {
  english: ["3v3", "6v6", "12v12"].map((fen) => [fen, `Checkers, ${fen}`]),
  paper: [["3v3", "3v3, paper's rules"]],
  connect_four: [["", "Connect Four"]],
};

export function offerChoices({ studies, miners }) {
  byId("study").parentNode.hidden = !studies.length;
  fill(
    byId("study"),
    studies.map(({ name, title, games }) => option(name, `${title}, ${counted(games, "game")}`)),
  );
  fill(
    byId("miner"),
    miners.map((name) => option(name)),
  );
}

watch("rules", () => {
  const { agents, views, sides, board } = currentGame();
  document.body.dataset.board = board.kind;
  fill(
    byId("agent"),
    agents.map(({ name }) => option(name)),
  );
  fill(
    byId("view"),
    views.map(({ name, about }) => option(name, name, about)),
  ).value = state.view;
  const seats = () => sides.map((side) => option(side));
  fill(byId("you"), seats(), option("both", "both sides"));
  fill(byId("trial-side"), seats());
  byId("pasted").placeholder = isCheckers() ? "B:W17,19:B6,11" : "";
  for (const code of document.querySelectorAll(".without-study code")) {
    const rules = /^[\w.]+$/.test(state.rules) ? state.rules : `"${state.rules}"`;
    code.textContent = isCheckers() ? "whymove study" : `whymove study --rules ${rules}`;
  }
});

watch("study rules", () => {
  const [study, list] = [currentStudy(), byId("start-from")];
  const start = (fen, rules, text) => option(JSON.stringify({ fen, rules, moves: [] }), text);
  const startsOf = ({ name }) => (STARTS[name] ?? [["", name]]).map(([fen, text]) => start(fen, name, text));
  const [own, others] = [true, false].map((isOwn) =>
    state.site.games.filter(({ family }) => (family === currentGame().family) === isOwn).flatMap(startsOf),
  );
  const chosen = list.value;
  fill(list, study?.start && start(study.start, study.rules, "The study's start"), own, others);
  if (own.some(({ value }) => value === chosen)) list.value = chosen;
  fill(
    byId("side"),
    currentGame().sides.map((side) => option(side, study?.sides.includes(side) ? side : `${side}, the opponent`)),
  ).value = state.side;
  document.body.classList.toggle("no-study", !study);
  byId("study").value = state.study;
  byId("game-number").max = study?.games;
});

watch("agent rules", () => {
  const { agents } = currentGame();
  const given = agents.find(({ name }) => name === state.agent);
  const [, name, options] = given ? [null, given.name, ""] : state.agent.match(/([^:]*):?(.*)/s);
  const usual = agents.find((agent) => agent.name === name)?.options;
  byId("agent").value = name;
  Object.assign(byId("options"), {
    value: options,
    placeholder: usual || "no options",
    title: usual ?? "",
    disabled: !usual,
  });
});

watch("you game mode rules panel", () => {
  byId("you").value = state.you;
  if (state.game) byId("game-number").value = state.game;
  document.body.dataset.mode = state.mode;
  for (const tab of document.querySelectorAll("nav button")) tab.ariaPressed = tab.dataset.mode === state.mode;
  byId("mined").dataset.shows = state.panel;
  for (const tab of document.querySelectorAll("[data-panel]")) tab.ariaPressed = tab.dataset.panel === state.panel;
});

function chooseAgent() {
  const options = byId("options").value.trim();
  update({ agent: byId("agent").value + (options && `:${options}`) });
}

function refuseDuringTrial() {
  if (!state.trial || state.trial.ending) return;
  byId("study").value = state.study;
  throw new Error("a game of the human study is going on; finish or resign it first");
}

// A logged game goes with its study, but your own stays on the board if the new study is of the same game.
async function chooseStudy(study) {
  refuseDuringTrial();
  const changes = settingsFor(study);
  const { logged, fen, moves } = state.record;
  const isYours = !logged && (moves.length || fen !== currentStudy()?.start);
  if (isYours && gameNamed(study.rules).family === currentGame().family) return update(changes);
  await open({ fen: study.start, rules: study.rules, moves: [] }, { ...changes, ...seated(changes.seat) });
}

// Each game gets a seed of its own, or the agent would answer the same moves in the same way every time.
async function newGame(start) {
  const game = gameNamed(start.rules);
  const changes = game.family === currentGame().family ? {} : (refuseDuringTrial(), settingsFor(studyOf(game), game));
  await open(start, { ...changes, ...seated(changes.seat), seed: Math.floor(Math.random() * 1e6) });
  revealBoard();
}

const seated = (side = state.seat) => ({ you: side, seat: side, flipped: side === "white" });

function titleOf({ number, tags, moves, result }) {
  const names = (isCheckers() ? ["Black", "White"] : currentGame().sides).map((side) => tags[side]);
  const players = names.some(Boolean) && names.map((name) => name ?? "?").join(" v ");
  return `${number}. ${[players, tags.Event, `${moves.length} plies`, result !== "*" && result].filter(Boolean).join(", ")}`;
}

async function showPaste() {
  if (!byId("paste").open) byId("paste").showModal();
  byId("this-fen").value = frame().fen;
  const { id, number, loaded, logged, ...game } = state.record;
  byId("this-pdn").value = (await post("written", game)).text;
}

const refused = ({ message }) => ({ games: [], problems: [message] });

// One game is opened at once. Of several, the player picks one.
export async function paste(text) {
  const { games, problems } = await post("paste", { text, rules: state.rules }).catch(refused);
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

onSubmit("new-game", () => newGame(JSON.parse(byId("start-from").value)));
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
for (const tab of document.querySelectorAll("[data-panel]")) tab.onclick = () => update({ panel: tab.dataset.panel });
byId("enlarge").hidden = !document.fullscreenEnabled;
byId("enlarge").onclick = () =>
  document.fullscreenElement ? document.exitFullscreen() : byId("mined").requestFullscreen();
