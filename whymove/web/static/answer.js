// The text of an answer, and its pictures: the board that would change the agent's mind, and the futures net.

import { smallBoard } from "./boards.js";
import { claimsOf, pointing, unbroken } from "./claims.js";
import { button, byId, fill, html, revealBoard } from "./dom.js";
import { open, play } from "./game.js";
import { state } from "./state.js";
import { readNet, Viewer } from "./viewer.js";

const viewer = new Viewer(byId("futures-net"));

export const playInSight = (...moves) => play(...moves).then(revealBoard);

function changedBoard({ kind, changed, change, text, rival }) {
  const click = () => open({ fen: change.fen, rules: state.rules, moves: [] }, { you: "both" }).then(revealBoard);
  return button(
    { id: "changed", title: `${text} Click to open this position.`, click, ...pointing(changed) },
    smallBoard({ ...changed, flipped: state.flipped }),
    html("small", {}, kind === "counterfactual" ? ["Here it plays ", html("b", {}, rival)] : "Here the verdict turns"),
  );
}

function showFutures({ net, reason }) {
  const { picture, title, key } = readNet(net);
  byId("futures").querySelector("h2").textContent = title;
  fill(byId("futures-reason"), unbroken(reason.text));
  byId("futures-key").textContent = key;
  byId("futures").showModal();
  viewer.show(picture);
}

// `note` stands where the agent's reason will.
export function showAnswer(answer, note) {
  const { claims, pictured, net, shading, agent_name: agent, seed, game, ply } = answer;
  const shaded = ({ style, legend }) => html("span", {}, html("b", { class: `box shade ${style}` }), ` ${legend}`);
  const logged = game && `As decided in game ${game}, ply ${ply}. `;
  fill(
    byId("claims"),
    note,
    claimsOf(answer, playInSight),
    agent && html("p", { class: "credit" }, logged, `Agent ${agent}, seed ${seed}`),
  );
  fill(
    byId("exhibits"),
    claims[pictured] && changedBoard(claims[pictured]),
    net && button({ id: "show-futures", click: () => showFutures(answer) }, "Futures net"),
  );
  fill(byId("shading"), shading.map(shaded));
}
