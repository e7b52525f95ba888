// The behaviour model: its modes, habits and weak spots, and what it expects here. And two settings side by side.

import { newestOnly } from "./api.js";
import { pointing } from "./claims.js";
import { button, byId, capital, deafWhileDisabled, fill, html, option, percent, sentence, withCommands } from "./dom.js";
import { showExamples } from "./examples.js";
import { askWhyNot } from "./questions.js";
import { comparable, frame, isAsStudied, line, state, studyNamed, update, watch } from "./state.js";

const MOVES_SHOWN = 7;
const FINDINGS_SHOWN = 5;

// `words` are shorter than the finding's own, where its place in the list says the rest.
function findingItem({ text, evidence, weight, study, examples, words = text }, isBrief = false) {
  const click = () => showExamples({ title: text, details: html("p", {}, evidence), examples, study });
  const parts = [words, " ", html("em"), !isBrief && html("small", {}, evidence)];
  return html("li", { "data-weight": weight }, button({ class: "finding", title: "Show its boards", click }, parts));
}

const itemsOf = (findings) => findings.map((finding) => findingItem(finding));

function listOf(items) {
  const rest = items.slice(FINDINGS_SHOWN);
  return [
    html("ul", {}, items.slice(0, FINDINGS_SHOWN)),
    rest.length && html("details", {}, html("summary", {}, `${rest.length} more`), html("ul", {}, rest)),
  ];
}

function modeOf(places, index, findings) {
  const { name, habits, exits } = places[index];
  const letter = (place) => html("b", { class: "letter" }, String.fromCharCode(65 + place));
  const held = habits.flatMap(({ weight, text }) =>
    findings.filter((finding) => finding.weight === weight).map((finding) => ({ ...finding, words: text })),
  );
  return html(
    "div",
    { class: "mode" },
    html("h5", {}, html("em", {}, "now"), letter(index), " ", capital(name)),
    held.length ? listOf(itemsOf(held)) : html("p", { class: "exit" }, "No habit of its own."),
    exits.map(({ when, to }) => html("p", { class: "exit" }, `When ${when} → `, letter(to), to === index && " anew")),
  );
}

// One setting's model. `onChances` gets each move's chance in the position on the board.
class ModelView {
  #study = null; // whose model is wanted
  #isDrawn = false;

  constructor(element, onChances = () => {}) {
    const onFailure = (error) => this.#fail(error);
    Object.assign(this, { element, onChances, here: deafWhileDisabled(html("div", { class: "here" })) });
    this.sendForModel = newestOnly("behaviour", { onFailure });
    this.sendForPrediction = newestOnly("prediction", { onFailure, mayWait: true });
  }

  show(study) {
    if (study === this.#study) return;
    [this.#study, this.#isDrawn] = [study, false];
    this.predict();
    this.onChances(null);
    this.element.ariaBusy = Boolean(study);
    fill(this.element, study && html("p", { class: "muted" }, "Finding its habits…"));
    this.sendForModel(study && { study }, (model) => this.#draw(model));
  }

  predict() {
    const position = frame();
    if (!this.#isDrawn) return this.sendForPrediction();
    this.element.ariaBusy = this.here.ariaDisabled = !position.result; // its moves are those of the position before
    if (position.result) this.#light({ marked: [], chances: [], reasons: [] }, position);
    const asked = !position.result && { study: this.#study, line: line(state.ply) };
    this.sendForPrediction(asked, (prediction) => this.#light(prediction, position));
  }

  #fail({ message }) {
    this.element.ariaBusy = this.here.ariaDisabled = false;
    fill(this.#isDrawn ? this.here : this.element, html("p", {}, sentence(message)));
  }

  #draw({ summary, places, habits, weak_spots: weakSpots, good_play: goodPlay }) {
    const section = (title, findings) => findings.length && [html("h4", {}, title), listOf(itemsOf(findings))];
    const inMode = ({ weight }) => places.some((place) => place.habits.some((habit) => habit.weight === weight));
    const always = habits.filter((habit) => !inMode(habit));
    fill(
      this.element,
      html("h3", {}, studyNamed(this.#study).title),
      fill(this.here),
      places[1] &&
        html(
          "div",
          { class: "modes" },
          places.map((_, index) => modeOf(places, index, habits)),
        ),
      section(places[1] ? "Habits in every mode" : "Habits", always),
      section("Weak spots", weakSpots),
      html("p", { class: "muted" }, withCommands(summary.join(" "))),
      goodPlay.length && html("details", {}, html("summary", {}, "Its good play"), html("ul", {}, itemsOf(goodPlay))),
    );
    this.#isDrawn = true;
    this.predict();
  }

  #light({ marked, chances, reasons }, position) {
    const arrows = chances.map((move) => ({ ...move, style: "move", opacity: 0.25 + 0.75 * move.chance ** 0.5 }));
    const chip = ({ text, chance }) => {
      const attributes = { "data-move": text, title: `Why not ${text}?`, click: () => askWhyNot(text) };
      const element = button({ ...attributes, ...pointing({ arrows }) }, html("b", {}, text), " ", percent(chance));
      element.style.setProperty("--chance", `${100 * chance}%`);
      return element;
    };
    const caveat = !isAsStudied() && html("small", {}, "The study's games had another start or other rules.");
    const lead = chances.length ? `As ${position.side} here, it would play` : "The game is over.";
    fill(this.here, html("span", {}, lead), chances.slice(0, MOVES_SHOWN).map(chip), caveat);
    for (const [index, mode] of this.element.querySelectorAll(".mode").entries()) mode.ariaCurrent = !!marked[index];
    for (const item of this.element.querySelectorAll("[data-weight]")) {
      const holds = !item.closest(".mode[aria-current=false]");
      const reason = holds && reasons.find(({ weight }) => weight === Number(item.dataset.weight));
      fill(item.querySelector("em"), reason && `${reason.favours ? "For" : "Against"} ${chances[0].text} here`);
    }
    this.element.ariaBusy = this.here.ariaDisabled = false;
    this.onChances({ position, of: new Map(chances.map(({ text, chance }) => [text, chance])) });
  }
}

const own = new ModelView(byId("own-model"), (chances) => update({ chances }));
const other = new ModelView(byId("other-model"));

function showDifferences(...parts) {
  byId("differences").ariaBusy = false;
  fill(byId("differences"), parts);
}

const sendForDifferences = newestOnly("differences", {
  onFailure: ({ message }) => showDifferences(html("p", {}, sentence(message))),
});

function compare(rival) {
  sendForDifferences(rival && { study: state.study, other: rival }, ({ summary, differences }) =>
    showDifferences(
      html("p", {}, withCommands(summary.join(" "))),
      listOf(differences.map((difference) => findingItem(difference, true))),
    ),
  );
  fill(byId("differences"), rival && html("p", { class: "muted" }, "Comparing their games…"));
  byId("differences").ariaBusy = Boolean(rival);
}

watch("mode study other panel", () => {
  const names = comparable().map(({ name }) => name);
  const isShown = state.mode === "play";
  const rival = isShown && state.panel === "compare" && (names.includes(state.other) ? state.other : names[0]);
  fill(
    byId("other"),
    names.map((name) => option(name, studyNamed(name).title)),
  ).value = rival;
  byId("mined").classList.toggle("alone", !names.length);
  own.show(isShown ? state.study : null);
  other.show(rival || null);
  compare(rival);
});
watch("frames ply", () => (own.predict(), other.predict()));

byId("other").onchange = ({ target }) => update({ other: target.value });
