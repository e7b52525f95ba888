// Talking to the server, and saying what it refused.

import { byId, sentence } from "./dom.js";

const MOST_UNDER_WAY = 2;
const GIVE_UP = 1000; // ms after which a request that is no longer wanted is cancelled
const PATIENCE = 400; // ms for which the graph and the model's light leave the server to an answer
const LONGEST_CLICK = 1000; // ms

let answering = null;
let clicking = null;

export const sleep = (milliseconds) => new Promise((resolve) => setTimeout(resolve, milliseconds));

// A button that is drawn anew between press and release loses the click, so replies wait for it.
addEventListener("mousedown", ({ target }) => {
  if (!target.closest("button, summary, [role=button], #graph")) return;
  const released = new Promise((resolve) => addEventListener("mouseup", resolve, { once: true }));
  clicking = Promise.race([released.then(() => sleep(0)), sleep(LONGEST_CLICK)]);
});

async function afterTheAnswer() {
  await null; // a question about the same change may not have been sent yet
  await Promise.race([answering, sleep(PATIENCE)]);
}

export async function post(path, body = {}, signal = null) {
  const request = { method: "POST", headers: { "Content-Type": "application/json" }, body: JSON.stringify(body) };
  const reply = await fetch(`api/${path}`, { ...request, signal }).catch(() => {
    throw new Error("the server does not answer; is whymove serve still running?");
  });
  const content = await reply.json().catch(() => ({ error: "the server failed; its terminal says why" }));
  await clicking;
  if (!reply.ok) throw new Error(content.error);
  return content;
}

// A line of requests of which only the newest matters, as while a key is held or a slider is dragged.
// `send()` with no arguments drops those that are under way, and `send.cancel()` also stops their searches at once.
// A line that `mayWait` leaves the server to the one that `leads`.
export function newestOnly(path, { onFailure = complain, mayWait = false, leads = false } = {}) {
  const underWay = new Set();
  let newest = null;

  async function run() {
    if (mayWait) await afterTheAnswer();
    const request = newest;
    if (!request || request.connection || underWay.size === MOST_UNDER_WAY) return;
    request.connection = new AbortController();
    underWay.add(request);
    const settled = post(path, request.body, request.connection.signal).then(
      (reply) => () => request.onReply(reply),
      (error) => () => onFailure(error),
    );
    if (leads) answering = settled;
    const finish = await settled;
    underWay.delete(request);
    if (request === newest) finish();
    else run();
  }

  function send(body, onReply) {
    const earlier = newest?.connection;
    if (earlier) setTimeout(() => earlier.abort(), GIVE_UP);
    newest = body && { body, onReply };
    run();
  }

  function cancel() {
    newest = null;
    for (const { connection } of underWay) connection.abort();
  }

  return Object.assign(send, { cancel });
}

export function complain(problem) {
  const banner = byId("problem");
  banner.hidden = !problem;
  banner.firstChild.textContent = problem ? sentence(problem.message ?? problem) : "";
}
