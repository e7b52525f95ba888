// Changing the game. The server plays every move, so the page knows no rules.

import { complain, newestOnly, post, sleep } from "./api.js";
import { frame, line, state, update, watch } from "./state.js";

// A reply that came at once would move together with the player's own piece.
const PAUSE = matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : 200;
const NEW_POSITION = { asked: "", pointed: null };

let opened = 0; // how many games were asked for
const decide = newestOnly("move", {
  onFailure(error) {
    update({ thinking: false, failure: error.message });
    complain(error);
  },
});

export const pause = () => sleep(PAUSE);

function arrive(changes) {
  const question = state.question === "why-not" ? "why" : state.question;
  update({ ...NEW_POSITION, question, ...changes });
}

export function go(ply, changes = {}) {
  const within = Math.max(0, Math.min(ply, state.moves.length));
  if (within !== state.ply || changes.asked) arrive({ ply: within, ...changes });
}

// Shows another game, at `changes.ply` or else at its end. Returns whether it could.
export async function open({ fen, rules, moves }, changes = {}) {
  const ticket = ++opened;
  const { frames, problem } = await post("frames", { fen, rules, moves });
  if (ticket !== opened) return true;
  complain(problem);
  if (!frames.length) return false;
  const ply = Math.min(changes.ply ?? Infinity, frames.length - 1);
  arrive({ game: null, record: null, review: null, ...changes, ...gameOf(frames), rules, ply });
  return true;
}

const gameOf = (frames) => ({ fen: frames[0].fen, frames, moves: frames.slice(1).map(({ last }) => last.text) });

export const openRecord = (record, changes = {}) => open(record, { record, ply: 0, you: "both", ...changes });

export async function openLogged(game, changes = {}) {
  return openRecord(await post("logged", { study: changes.study ?? state.study, game }), { game, ...changes });
}

// Plays moves from the position on the board. If they leave the game's moves, the rest of those goes.
export async function play(...moves) {
  const { ply, frames: before } = state;
  const asked = { ...line(ply), first: ply + 1 };
  const { frames, problem } = await post("frames", { ...asked, moves: [...asked.moves, ...moves] });
  if (before !== state.frames) return;
  complain(problem);
  // An agent answers only at the game's end, so a move that leaves it to play ends the game there.
  const awaitsAgent = frames.length && ![frames.at(-1).side, "both"].includes(state.you);
  const isRetraced = frames.every(({ last }, step) => last.text === state.moves[ply + step]);
  if (isRetraced && !awaitsAgent) go(ply + frames.length);
  else branch(ply, frames);
}

function branch(ply, frames) {
  const upToHere = ([at]) => at <= ply;
  const comments = Object.fromEntries(Object.entries(state.record?.comments ?? {}).filter(upToHere));
  arrive({
    ...gameOf([...state.frames.slice(0, ply + 1), ...frames]),
    ply: ply + frames.length,
    game: null,
    record: state.record && { tags: {}, comments },
    review: state.review && { ...state.review, moves: state.review.moves.slice(0, ply) },
  });
}

// Takes back the last move, and against an agent as many as make it your turn again.
export function undo() {
  const isYours = ({ side }, ply) => ply < state.ply && (state.you === "both" || side === state.you);
  const ply = state.frames.findLastIndex(isYours);
  if (ply >= 0) branch(ply, []);
}

export const isAgentsTurn = () =>
  state.mode === "play" &&
  state.ply === state.moves.length &&
  ![frame().side, "both"].includes(state.you) &&
  !frame().result;

export function letAgentMove() {
  if (frame().result) return;
  const { frames, ply } = state;
  const paused = isAgentsTurn() && pause();
  update({ thinking: true, failure: null });
  decide({ ...line(ply), agent: state.agent, seed: state.seed }, async ({ move }) => {
    await paused;
    if (frames === state.frames && ply === state.ply) await play(move);
  });
}

watch("mode frames ply you agent seed", () => {
  if (isAgentsTurn()) return letAgentMove();
  decide();
  update({ thinking: false, failure: null });
});
