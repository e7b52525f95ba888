// Boards from a study's games that show a habit, a difference or an activity. Each opens its game.

import { smallBoard } from "./boards.js";
import { button, byId, fill, html, revealBoard } from "./dom.js";
import { openLogged } from "./game.js";
import { settingsFor, state, studyNamed } from "./state.js";

// A game of the setting that is being compared makes the two change places.
async function openExample(study, { game, ply }) {
  byId("examples").close();
  if (document.fullscreenElement) await document.exitFullscreen();
  const changes = study === state.study ? {} : { ...settingsFor(studyNamed(study)), other: state.study };
  await openLogged(game, { ...changes, ply: ply - 1 });
  revealBoard();
}

// `details` stand between the title and the boards.
export function showExamples({ title, details, examples, study = state.study, numbered = false }) {
  const dialog = byId("examples");
  const board = (example) => {
    const { game, ply, pieces, arrows } = example;
    const [played, passed] = arrows;
    return button(
      { click: () => openExample(study, example) },
      smallBoard({ pieces, arrows, numbered }),
      html("strong", {}, played.text),
      passed && `, not ${passed.text}`,
      html("small", {}, `${example.side} in game ${game}, ply ${ply}`),
    );
  };
  dialog.querySelector("h2").textContent = title;
  const hasOthers = examples.some(({ arrows }) => arrows[1]);
  const marks = `Blue is the move played${hasOthers ? ", and orange one passed over" : ""}.`;
  const key = [html("span", { class: "not-text" }, marks), " A click opens the game."];
  const boards = [html("div", { class: "examples" }, examples.map(board)), html("p", { class: "key" }, key)];
  fill(byId("examples-body"), details, examples.length && boards);
  if (!dialog.open) dialog.showModal();
}
