// Each kind of game has its board: a class to play on, and a function that draws a still picture.
// Both show a view: { pieces, arrows, shading, flipped, numbered }. A board also gets { frame, playable }.

import * as checkers from "./checkers.js";
import * as columns from "./columns.js";
import * as letters from "./letters.js";
import { currentGame } from "./state.js";

const KINDS = { checkers, columns, text: letters };

export const newBoard = ({ board }, actions) => new KINDS[board.kind].Board(actions, board);

export function smallBoard(view) {
  const { board } = currentGame();
  return KINDS[board.kind].still({ arrows: [], shading: [], ...view }, board);
}
