// The three questions, and the legal moves by what they lose.
// An answer comes twice: at once without experiments on the agent, and then with the reason that they find.

import { playInSight, showAnswer } from "./answer.js";
import { newestOnly } from "./api.js";
import { pointing } from "./claims.js";
import { button, byId, deafWhileDisabled, fill, html, percent, sentence } from "./dom.js";
import { cancelAgentsMove, go, isAgentsTurn } from "./game.js";
import { currentStudy, frame, line, state, update, usualAgent, watch } from "./state.js";

const MARKS = { pending: "…", nothing: "✓", little: "?!", much: "?", result: "??" };

const WAYS_ON = "Move for it, choose another agent, or press G to ask it again.";

const panel = byId("questions");
const parts = ["candidates", "answer"].map(byId).map(deafWhileDisabled);
const send = newestOnly("ask", { onFailure: (error) => say(sentence(error.message)), leads: true });
const sendForReason = newestOnly("ask", { onFailure: (error) => goWithoutReason(sentence(error.message)) });
const sendForVerdicts = newestOnly("verdicts");
let candidates = [];
let estimates = null; // a `frame`, the `verdicts` on its moves once they have come, and the last `answer` there
let listedFor = null; // the position of `candidates`

export const askWhyNot = (asked) => update({ question: "why-not", asked, pointed: null });

// Why-not starts with the move that was played, or else with the agent's runner-up, and then takes each in turn.
export function ask(question) {
  if (question !== "why-not") return update({ question, asked: "", pointed: null });
  const ranked = listedFor === frame() ? candidates : frame().legal;
  const others = ranked.filter(({ chosen }) => !chosen).map(({ text }) => text);
  const played = state.question !== "why-not" && others.find((move) => move === state.moves[state.ply]);
  const move = played || others[(others.indexOf(state.asked) + 1) % others.length] || ranked[0]?.text;
  if (move) askWhyNot(move);
}

// The stage is `thinking`, `testing` or `done`.
function reach(stage) {
  panel.dataset.stage = stage;
  panel.ariaBusy = stage === "thinking";
  // Until a new position's answer is there, the buttons on show are about the one before.
  for (const part of parts) part.ariaDisabled = stage === "thinking" && listedFor !== frame();
}

function say(text, ...more) {
  reach("done");
  listedFor = null;
  for (const id of ["candidates", "exhibits", "shading"]) fill(byId(id));
  fill(byId("answer-title"), html("h2", {}, text));
  fill(byId("claims"), more);
  byId("no-tables").hidden = true;
  update({ arrows: [], shading: [] });
}

const askAgain = () => button({ click: sendQuestion }, "Ask again");

function goWithoutReason(cause) {
  reach("done");
  fill(byId("reason-note"), cause, " ", askAgain());
}

export function cancel() {
  const { stage } = panel.dataset;
  for (const requests of [send, sendForReason]) requests.cancel();
  cancelAgentsMove();
  if (stage === "testing") goWithoutReason("The experiments were cancelled, so this is only the verdict.");
  if (stage === "thinking" && !isAgentsTurn()) say("The search was cancelled.", askAgain());
}

// Of the moves that nothing is proven about, those that the agent looked at least are the faintest.
function arrowOf({ text, path, loses, proven, share, chosen }) {
  const opacity = proven ? 1 : 0.35 + 0.3 * Math.sqrt(share ?? 0);
  return { text, move: text, path, style: loses, label: MARKS[loses], opacity, wide: chosen };
}

function candidateButton(candidate) {
  const { text, loses, proven, fate, share, chosen } = candidate;
  const notes = [chosen && "agent", text === state.moves[state.ply] && "played"].filter(Boolean);
  const title = [`Why not ${text}?`, proven ? "Proven." : "Not proven.", share && `Simulations: ${percent(share)}.`];
  return button(
    {
      class: proven ? "proven" : "estimated",
      "data-move": text,
      title: title.filter(Boolean).join(" "),
      click: () => askWhyNot(text),
      ...pointing({ arrows: [arrowOf(candidate)] }),
    },
    html("b", { class: `mark ${loses}` }, MARKS[loses]),
    html(
      "span",
      {},
      html("strong", {}, text),
      notes.map((note) => html("em", {}, note)),
      html("small", {}, fate),
    ),
  );
}

function estimate(position, moves) {
  const known = (estimates = { frame: position, verdicts: {} });
  sendForVerdicts(moves.some(({ loses }) => loses === "pending") && line(state.ply), (verdicts) => {
    known.verdicts = verdicts;
    if (listedFor === position) listCandidates(known.answer);
  });
}

function listCandidates(answer) {
  const [list, here] = [byId("candidates"), frame()];
  if (estimates?.frame !== here) estimate(here, answer.candidates);
  const { verdicts } = Object.assign(estimates, { answer });
  const judged = answer.candidates.map((one) => (one.loses === "pending" ? { ...one, ...verdicts[one.text] } : one));
  if (listedFor !== here || JSON.stringify(candidates) !== JSON.stringify(judged)) {
    const focused = listedFor === here && list.contains(document.activeElement) && document.activeElement.dataset.move;
    fill(list, judged.map(candidateButton));
    if (focused) list.querySelector(`[data-move="${CSS.escape(focused)}"]`).focus({ preventScroll: true });
  }
  [candidates, listedFor] = [judged, here];
  for (const item of list.children) item.ariaPressed = item.dataset.move === answer.move;
  // The best is drawn last, on top.
  update({ arrows: answer.question === "why" ? candidates.map(arrowOf).reverse() : answer.arrows });
}

// An agent's move is asked about with why, and a person's with why not.
function aboutLastMove() {
  const { last, side } = frame();
  if (!last) return null;
  const question = state.game || side === state.you ? { question: "why" } : { question: "why-not", asked: last.text };
  return button({ click: () => go(state.ply - 1, question) }, `‹ Ask about ${last.text}`);
}

function showTitle({ heading, move, question }) {
  const isLegal = frame().legal.some(({ text }) => text === move);
  fill(
    byId("answer-title"),
    html("h2", {}, heading),
    aboutLastMove(),
    isLegal &&
      question === "why-not" &&
      button({ click: () => update({ question: "what-next" }) }, "What next after it?"),
    isLegal && button({ click: () => playInSight(move) }, `Play ${move}`),
  );
}

// `isSequel` if it takes the place of the same answer without its reason, whose buttons stay under the pointer.
function show(answer, isSequel) {
  const holder = byId("answer");
  const hadFocus = holder.contains(document.activeElement);
  const note = answer.untested && html("p", { id: "reason-note", class: "muted" }, "Experimenting on the agent…");
  reach(answer.untested ? "testing" : "done");
  listCandidates(answer);
  if (!isSequel) showTitle(answer);
  showAnswer(answer, note);
  holder.scrollTop = 0;
  if (hadFocus && !holder.contains(document.activeElement)) holder.focus({ preventScroll: true });
  byId("no-tables").hidden = !answer.uncovered?.includes("whymove solve");
  update({ pointed: null, shading: answer.shading });
}

function sendQuestion() {
  const { question, asked, source, agent, seed, study } = state;
  const game = agent === usualAgent() ? state.game : null; // another agent decides anew
  const query = { ...line(state.ply), question, move: asked, source, agent, seed, study, game };
  reach("thinking");
  send({ ...query, quick: true }, (answer) => {
    show(answer, false);
    if (answer.untested) sendForReason(query, (tested) => show(tested, true));
  });
}

watch("mode frames ply you agent seed study game question asked source failure", () => {
  const { question, source } = state;
  for (const tab of panel.querySelectorAll("[data-question]")) tab.ariaPressed = tab.dataset.question === question;
  byId("source").value = source;
  send();
  sendForReason.cancel();
  if (state.mode !== "play") return;
  if (frame().result) return say(`${frame().status}.`, html("div", { class: "buttons" }, aboutLastMove()));
  if (!isAgentsTurn()) return sendQuestion();
  if (state.failure) return say("The agent made no move.", html("p", {}, sentence(state.failure), " ", WAYS_ON));
  reach("thinking");
});
watch("frames ply", () => estimates?.frame === frame() || (sendForVerdicts.cancel(), (estimates = null)));
watch("study", () => {
  const absent = currentStudy()?.absent;
  byId("absent-agent").hidden = !absent;
  byId("absent-agent").querySelector("code").textContent = absent;
});
watch("thinking", () => panel.classList.toggle("agent-thinks", state.thinking));

for (const tab of panel.querySelectorAll("[data-question]")) tab.onclick = () => ask(tab.dataset.question);
byId("cancel").onclick = cancel;
byId("source").onchange = (event) => update({ source: event.target.value });
