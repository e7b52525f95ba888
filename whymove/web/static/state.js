// All that the page knows. Each part watches the keys that it shows.

export const state = {
  site: null, // the server's games, studies and miners
  mode: "play", // or "trial", the human study
  study: null, // always one of the game on the board

  fen: null, // of the game's start
  rules: "english",
  record: null, // the whole game, with its side lines: see record.js
  moves: [], // of the line on the board
  frames: [], // the position before each move, and the last one
  ply: 0,
  game: null, // its number in the study, while the line is the logged one
  review: null,

  you: "red",
  seat: "red", // the side that you last chose, which a loaded game sets aside
  agent: "hybrid",
  seed: 0,
  thinking: false,
  failure: null, // why the agent has not made its move
  flipped: false,
  hints: true,

  question: "why",
  asked: "", // the move that the question is about
  source: "all",
  arrows: [], // of the answer
  shading: [], // of the answer
  pointed: null, // { arrows, pieces, shading } of what the pointer or the focus is on

  panel: "habits", // or "compare" or "maps"
  other: null, // the study to compare with
  chances: null, // by the behaviour model: in a `position`, the chance `of` each move

  side: "red",
  view: "phases",
  miner: "directly-follows",
  activities: 18,
  paths: null,

  trial: null,
};

const watchers = [];

export const watch = (keys, react) => watchers.push({ keys: keys.split(" "), react });

export function update(changes, everything = false) {
  const changed = Object.keys(changes).filter((key) => state[key] !== changes[key]);
  Object.assign(state, changes);
  for (const { keys, react } of watchers) {
    if (everything || keys.some((key) => changed.includes(key))) react();
  }
}

export const frame = () => state.frames[state.ply];

export const line = (plies = state.moves.length) => ({
  fen: state.fen,
  rules: state.rules,
  moves: state.moves.slice(0, plies),
});

export const gameNamed = (rules) => state.site.games.find(({ name }) => name === rules);
export const studyNamed = (study) => state.site.studies.find(({ name }) => name === study);
export const currentGame = () => gameNamed(state.rules);
export const currentStudy = () => studyNamed(state.study);
export const isCheckers = () => currentGame().family === "checkers";

export const isAsStudied = () => state.fen === currentStudy().start && state.rules === currentStudy().rules;

// The first study of a game. In checkers, one under the other rules will do.
export const studyOf = ({ name, family }) =>
  state.site.studies.find(({ rules }) => rules === name) ??
  state.site.studies.find(({ rules }) => gameNamed(rules).family === family);

// The studies that can be set beside the present one, first its own other settings.
export function comparable() {
  const isSibling = ({ name }) => name.split("/")[0] === state.study.split("/")[0];
  const others = state.site.studies.filter(
    ({ name, rules }) => name !== state.study && rules === currentStudy()?.rules,
  );
  return others.sort((one, other) => isSibling(other) - isSibling(one));
}

// One that was given to the server, or else the one that the study is about.
export const usualAgent = (study = currentStudy(), game = currentGame()) => study?.agent ?? game.agents[0].name;

// What changes with the study. An agent, a view and a seat that you chose stay for as long as the game does.
export function settingsFor(study, game = gameNamed(study.rules)) {
  const isSameGame = game.family === currentGame().family;
  return {
    study: study?.name ?? null,
    side: study?.sides[0] ?? game.sides[0],
    agent: isSameGame && state.agent !== usualAgent() ? state.agent : usualAgent(study ?? null, game),
    trial: null,
    paths: null,
    ...(!isSameGame && { view: game.views[0].name, seat: game.sides[0], source: "all" }),
  };
}
