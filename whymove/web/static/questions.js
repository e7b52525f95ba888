// The three questions, and the legal moves by what they lose.

import { newestOnly } from "./api.js";
import { claimsOf, pointing } from "./claims.js";
import { button, byId, fill, html, percent, sentence } from "./dom.js";
import { go, isAgentsTurn, play } from "./game.js";
import { currentStudy, frame, line, state, update, usualAgent, watch } from "./state.js";

const MARKS = { pending: "…", nothing: "✓", little: "?!", much: "?", result: "??" };

const WAYS_ON = "Move for it, choose another agent, or press G to ask it again.";

const panel = byId("questions");
const send = newestOnly("ask", { onFailure: (error) => say(sentence(error.message)) });
const sendForVerdicts = newestOnly("verdicts");
let candidates = [];
let estimates = null; // a `frame`, and the `verdicts` on its moves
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

function say(text, ...more) {
  panel.ariaBusy = false;
  listedFor = null;
  fill(byId("candidates"));
  fill(byId("answer"), html("h2", {}, text), more);
  byId("no-tables").hidden = true;
  update({ arrows: [] });
}

// Of the moves that nothing is proven about, those that the agent looked at least are the faintest.
function arrowOf({ text, path, loses, proven, share, chosen }) {
  const opacity = proven ? 1 : 0.35 + 0.3 * Math.sqrt(share ?? 0);
  return { move: text, path, style: loses, label: MARKS[loses], opacity, wide: chosen };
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

function listCandidates(answer) {
  const [list, here] = [byId("candidates"), frame()];
  const verdicts = estimates?.frame === here ? estimates.verdicts : {};
  const judged = answer.candidates.map((one) => (one.loses === "pending" ? { ...one, ...verdicts[one.text] } : one));
  if (listedFor !== here || JSON.stringify(candidates) !== JSON.stringify(judged)) {
    const focused = listedFor === here && list.contains(document.activeElement) && document.activeElement.dataset.move;
    fill(list, judged.map(candidateButton));
    if (focused) list.querySelector(`[data-move="${focused}"]`).focus({ preventScroll: true });
  }
  [candidates, listedFor] = [judged, here];
  for (const item of list.children) item.ariaPressed = item.dataset.move === answer.move;
  // The best is drawn last, on top.
  update({ arrows: answer.question === "why" ? candidates.map(arrowOf).reverse() : answer.arrows });
  if (judged.some(({ loses }) => loses === "pending")) {
    sendForVerdicts(line(state.ply), (verdicts) => {
      estimates = { frame: here, verdicts };
      listCandidates(answer);
    });
  }
}

// An agent's move is asked about with why, and a person's with why not.
function aboutLastMove() {
  const { last, side } = frame();
  if (!last) return null;
  const question = state.game || side === state.you ? { question: "why" } : { question: "why-not", asked: last.text };
  return button({ click: () => go(state.ply - 1, question) }, `‹ Ask about ${last.text}`);
}

function show(answer) {
  const { move, question } = answer;
  const isLegal = frame().legal.some(({ text }) => text === move);
  const logged = answer.game && `As decided in game ${answer.game}, ply ${answer.ply}. `;
  const hadFocus = byId("answer").contains(document.activeElement);
  panel.ariaBusy = false;
  listCandidates(answer);
  fill(
    byId("answer"),
    html(
      "div",
      { class: "title" },
      html("h2", {}, answer.heading),
      aboutLastMove(),
      isLegal &&
        question === "why-not" &&
        button({ click: () => update({ question: "what-next" }) }, "What next after it?"),
      isLegal && button({ click: () => play(move) }, `Play ${move}`),
    ),
    claimsOf(answer, play),
    answer.agent && html("p", { class: "credit" }, logged, `Agent ${answer.agent}, seed ${answer.seed}`),
  ).scrollTop = 0;
  if (hadFocus) byId("answer").focus({ preventScroll: true });
  byId("no-tables").hidden = !answer.uncovered?.includes("whymove solve");
  update({ pointed: null });
}

watch("mode frames ply you agent seed study game question asked source failure", () => {
  const { question, asked, source, agent, seed, study } = state;
  const game = agent === usualAgent(currentStudy()) ? state.game : null; // another agent decides anew
  for (const tab of panel.querySelectorAll("[data-question]")) tab.ariaPressed = tab.dataset.question === question;
  byId("source").value = source;
  if (listedFor !== frame()) update({ arrows: [] });
  send();
  sendForVerdicts();
  if (state.mode !== "play") return;
  if (frame().result) return say(`${frame().status}.`, html("div", { class: "buttons" }, aboutLastMove()));
  if (isAgentsTurn() && state.failure) {
    return say("The agent made no move.", html("p", {}, sentence(state.failure), " ", WAYS_ON));
  }
  panel.ariaBusy = true;
  if (!isAgentsTurn()) send({ ...line(state.ply), question, move: asked, source, agent, seed, study, game }, show);
});

// Until a new position's answer is there, the buttons on show are about the one before.
for (const id of ["candidates", "answer"]) {
  for (const kind of ["click", "mousemove", "focus"]) {
    const isStale = () => panel.ariaBusy === "true" && listedFor !== frame();
    byId(id).addEventListener(kind, (event) => isStale() && event.stopPropagation(), { capture: true });
  }
}
for (const tab of panel.querySelectorAll("[data-question]")) tab.onclick = () => ask(tab.dataset.question);
byId("source").onchange = (event) => update({ source: event.target.value });
