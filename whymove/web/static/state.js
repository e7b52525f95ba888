// All that the page knows. Each part watches the keys that it shows.

export const state = {
  site: null, // the server's studies, agents, views and miners
  mode: "play", // or "trial", the human study
  study: null,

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
  pointed: null, // { arrows, pieces } of what the pointer or the focus is on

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

// One that was given to the server, or else the one that the study is about.
export const usualAgent = (study) => study?.agent ?? state.site.agents[0].name;

export const currentStudy = () => state.site.studies.find(({ name }) => name === state.study);
