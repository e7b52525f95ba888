// Changing the game. The server plays every move, so the page knows no rules.

import { complain, newestOnly, post, sleep } from "./api.js";
import { linesOf, newRecord, sharedPlies, startsWith, withLine, withoutEnd } from "./record.js";
import { frame, line, state, update, watch } from "./state.js";

// A reply that came at once would move together with the player's own piece.
const PAUSE = matchMedia("(prefers-reduced-motion: reduce)").matches ? 0 : 200;
const NEW_POSITION = { asked: "", arrows: [], shading: [], pointed: null };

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
  if (within !== state.ply) arrive({ ply: within, ...changes });
  else if (changes.asked) update({ ...changes, pointed: null });
}

// Shows a line, at `changes.ply` or else at its end. Without `changes.record` it is a new game. Returns whether it could.
export async function open({ fen, rules, moves }, changes = {}) {
  const ticket = ++opened;
  const { frames, problem } = await post("frames", { fen, rules, moves });
  if (ticket !== opened) return true;
  complain(problem);
  if (!frames.length) return false;
  const ply = Math.min(changes.ply ?? Infinity, frames.length - 1);
  const record = changes.record ?? newRecord({ fen: frames[0].fen, rules, moves: [] });
  arrive({ review: null, ...changes, ...lineOf(frames, record), rules, ply });
  return true;
}

// The part of the state that shows these positions, as a line of the record.
function lineOf(frames, earlier) {
  const moves = frames.slice(1).map(({ last }) => last.text);
  const record = withLine(earlier, moves);
  return { fen: frames[0].fen, frames, moves, record, game: startsWith(record.moves, moves) ? record.logged : null };
}

export function openRecord(game, changes = {}) {
  const record = newRecord({ ...game, loaded: game.moves.length });
  return open(record, { record, ply: 0, you: "both", ...changes });
}

export async function openLogged(logged, changes = {}) {
  return openRecord(
    { ...(await post("logged", { study: changes.study ?? state.study, game: logged })), logged },
    changes,
  );
}

// What is known of the moves that another line shares with the one on the board.
const reviewOf = (moves) =>
  state.review && { ...state.review, moves: state.review.moves.slice(0, sharedPlies(moves, state.moves)) };

// Shows a position of any of the game's lines.
export function goAlong(moves, ply) {
  if (startsWith(state.moves, moves) && startsWith(moves, state.moves)) return go(ply);
  return open({ ...line(), moves }, { record: state.record, review: reviewOf(moves), ply });
}

export const isInSideLine = () => !startsWith(state.record.moves, state.moves);

export function leaveSideLine() {
  const { moves } = state.record;
  if (isInSideLine()) goAlong(moves, Math.min(state.ply, sharedPlies(moves, state.moves)));
}

// Plays moves from the position on the board. If no line has them yet, they make a new one.
export async function play(...moves) {
  const { ply, frames: before } = state;
  const asked = { ...line(ply), first: ply + 1 };
  const { frames, problem } = await post("frames", { ...asked, moves: [...asked.moves, ...moves] });
  if (before !== state.frames) return;
  complain(problem);
  const played = [...asked.moves, ...frames.map(({ last }) => last.text)];
  const known = [state.moves, ...linesOf(state.record)].find((moves) => startsWith(moves, played));
  // An agent answers only at the end of the line on the board, so a move that leaves it to play ends that there.
  const awaitsAgent = frames.length && ![frames.at(-1).side, "both"].includes(state.you);
  if (known && !awaitsAgent) await goAlong(known, played.length);
  else showEnd([...before.slice(0, ply + 1), ...frames], state.record);
}

function showEnd(frames, record) {
  const shown = lineOf(frames, record);
  arrive({ ...shown, ply: shown.moves.length, review: reviewOf(shown.moves) });
}

// Takes back the last move, and against an agent as many as make it your turn again.
export function undo() {
  const isYours = ({ side }, ply) => ply < state.ply && (state.you === "both" || side === state.you);
  const ply = state.frames.findLastIndex(isYours);
  if (ply < 0) return;
  const record = withoutEnd(state.record, state.moves, ply);
  const isBackInGame = record.moves.length > ply && startsWith(record.moves, state.moves.slice(0, ply));
  if (isBackInGame) open(record, { record, review: reviewOf(record.moves), ply });
  else showEnd(state.frames.slice(0, ply + 1), record);
}

export const isAgentsTurn = () =>
  state.mode === "play" &&
  state.ply === state.moves.length &&
  ![frame().side, "both"].includes(state.you) &&
  !frame().result;

export function cancelAgentsMove() {
  decide.cancel();
  if (state.thinking) update({ thinking: false, failure: "its search was cancelled" });
}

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
