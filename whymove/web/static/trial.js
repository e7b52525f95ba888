// The human study. The server keeps the game, gives the advice and records whether it was followed.

import { complain, post } from "./api.js";
import { claimsOf } from "./claims.js";
import { button, byId, counted, fill, html, onSubmit, percent, revealBoard, sentence } from "./dom.js";
import { pause } from "./game.js";
import { state, update, watch } from "./state.js";

const OUTCOMES = { win: "You won", draw: "You drew", loss: "You lost" };

async function step(action, move = "") {
  const { id, ply } = state.trial;
  const asked = post("trial/step", { study: state.study, id, ply, action, move });
  const [trial] = await Promise.all([asked, action === "reply" && pause()]);
  // Replies may overtake each other, as when the player resigns while the agent thinks.
  const shown = state.trial;
  if (shown?.id !== id || shown.ending || (trial.ply <= shown.ply && !trial.ending)) return;
  complain(trial.late && action === "move" && "this game went on in another window, so that move was not played");
  update({ trial, pointed: null });
}

export const playInTrial = (move) => step("move", move);

function letAgentReply() {
  step("reply").catch((error) => {
    byId("advice").ariaBusy = false;
    const again = button({ click: () => (showAdvice({}), letAgentReply()) }, "Try again");
    fill(byId("advice"), html("h2", {}, "The agent made no move"), html("p", {}, sentence(error.message), " ", again));
  });
}

const followedOf = ({ followed, advised }) =>
  `${followed} of ${counted(advised, "choice")}${advised ? ` (${percent(followed / advised)})` : ""}`;

const interval = ({ value, low, high }) => `${percent(value)} (95% interval ${percent(low)} to ${percent(high)})`;

async function showResults() {
  const results = await post("trial/results", { study: state.study });
  const { win, draw, loss, unfinished, rates, left_out } = results;
  const row = (name, value) => [html("dt", {}, name), html("dd", {}, value)];
  fill(
    byId("trial-results"),
    rates && [
      html("h3", {}, `So far: ${counted(win + draw + loss, "finished game")}`),
      html(
        "dl",
        {},
        row("Won, drawn, lost", `${win}, ${draw}, ${loss}${unfinished ? `; ${unfinished} more left unfinished` : ""}`),
        row("People's win rate", interval(rates.win)),
        row("The agent's win rate", interval(rates.loss)),
        row("Advice followed", followedOf(results)),
        left_out ? row("Left out", `${counted(left_out, "game")} advised by the paper's net`) : [],
      ),
      html("p", {}, "The event log is saved. To mine it:"),
      html("pre", {}, html("code", {}, results.command)),
    ],
  );
}

function showAdvice({ advice }) {
  if (!advice) return byId("advice").setAttribute("aria-busy", true);
  byId("advice").ariaBusy = false;
  const heading = advice.move ? `The model advises ${advice.move}` : "The model has no advice here";
  fill(byId("advice"), html("h2", {}, heading), claimsOf(advice));
}

function outcomeOf(trial) {
  if (trial.result === "unfinished") return html("h2", {}, "You made no move, so that game does not count");
  return [
    html("h2", {}, `${OUTCOMES[trial.result]} (${trial.ending})`),
    html("p", {}, `You followed the advice in ${followedOf(trial)}.`),
  ];
}

watch("mode study trial", () => {
  const { trial } = state;
  if (state.mode !== "trial" || !state.study) return;
  const isOn = Boolean(trial && !trial.ending);
  if (trial) [byId("participant").value, byId("trial-side").value] = [trial.participant, trial.side];
  byId("trial-game").hidden = !isOn;
  byId("trial-form").hidden = byId("trial-results").hidden = isOn;
  fill(byId("trial-outcome"), trial?.ending && outcomeOf(trial));
  if (!isOn) return showResults();
  showAdvice(trial);
  if (!trial.advice) letAgentReply();
});

onSubmit("trial-form", async () => {
  const asked = { study: state.study, participant: byId("participant").value, side: byId("trial-side").value };
  fill(byId("advice"));
  byId("trial-start").disabled = true; // or a double click would start two games
  update({ trial: await post("trial/start", asked).finally(() => (byId("trial-start").disabled = false)) });
  revealBoard();
});
byId("resign").onclick = () => confirm("Resign? If you have moved, the game is saved as a loss.") && step("resign");
