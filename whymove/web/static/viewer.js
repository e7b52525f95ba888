// A net in a frame. It opens no smaller than its labels can be read, and is panned if it then does not fit.

import { panZoom } from "./shared/panzoom.js";

const MARGIN = 10;
const SMALLEST_LABEL = 9.5; // pixels
const LARGEST_LABEL = 16; // pixels for the smallest label, so that a net of three boxes is not blown up

const isClose = (one, other) => Math.abs(one / other - 1) < 0.01;

// Returns the picture's boxes and arrows, and the words of its title and key, which would be panned out of sight.
export function readNet(text) {
  const picture = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
  const caption = [...picture.querySelectorAll("text:not(.node text, .edge text)")];
  const [title, key] = [true, false].map((isBold) =>
    caption
      .filter((text) => text.matches("[font-weight=bold]") === isBold && !/^\d+%$/.test(text.textContent))
      .map(({ textContent }) => textContent)
      .join(" "),
  );
  for (const part of picture.querySelectorAll(".graph > :not(.node, .edge), title")) part.remove();
  for (const name of ["width", "height"]) picture.removeAttribute(name);
  for (const part of picture.querySelectorAll("[id]")) {
    part.dataset.id = part.id;
    part.removeAttribute("id");
  }
  return { picture, title, key };
}

export class Viewer {
  #laid = null; // the frame's `width`, the `whole` picture's box and its `usual` scale, when it was laid out

  constructor(frame) {
    Object.assign(this, { frame }, panZoom(frame));
    new ResizeObserver(() => this.picture && this.show(this.picture.cloneNode(true), true)).observe(frame);
  }

  get picture() {
    return this.frame.querySelector(":scope > svg");
  }

  clear() {
    this.picture?.remove();
    this.#laid = null;
  }

  // With `keepsView`, the new picture gets the zoom that the reader chose, and is seen at the same part.
  show(picture, keepsView = false) {
    const { clientWidth: width, clientHeight: height } = this.frame;
    if (!width && keepsView && this.#laid) return; // the frame is hidden, and its view is kept for later
    const kept = keepsView && this.#laid ? this.#view() : {};
    this.clear();
    this.frame.prepend(picture);
    if (!width) return;

    const box = picture.getBBox();
    const sizes = [...picture.querySelectorAll("text")].map((text) => Number(text.getAttribute("font-size")));
    const font = Math.min(14, ...sizes);
    const [across, down] = [box.width + 2 * MARGIN, box.height + 2 * MARGIN];
    const fitted = Math.min(width / across, height / down, LARGEST_LABEL / font);
    const usual = Math.max(fitted, SMALLEST_LABEL / font);
    const middle = { x: box.x + box.width / 2, y: box.y + box.height / 2 };
    const setView = (scale, { x, y }) => {
      const [w, h] = [width / scale, height / scale];
      picture.setAttribute("viewBox", [x - w / 2, y - h / 2, w, h].join(" "));
    };
    setView(fitted, middle);
    this.fit(); // which takes this view for the whole

    // A net runs rightward or downward, so it opens at its left or its top.
    const scale = Math.max(fitted, kept.scale ?? usual);
    const slack = { x: Math.max(0, across - width / scale), y: Math.max(0, down - height / scale) };
    const { right, below } = kept.part ?? (across > down ? { right: 0, below: 0.5 } : { right: 0.5, below: 0 });
    setView(scale, { x: middle.x + (right - 0.5) * slack.x, y: middle.y + (below - 0.5) * slack.y });
    this.frame.classList.toggle("zoomed", !isClose(scale, fitted));
    this.#laid = { width, usual, whole: { x: box.x - MARGIN, y: box.y - MARGIN, across, down } };
  }

  // The scale if the reader has changed it, which is 0 for the whole picture, and how far it is panned each way.
  #view() {
    const [view, { width, usual, whole }] = [this.picture.viewBox.baseVal, this.#laid];
    const scale = width / view.width;
    const share = (gone, slack) => (slack > 1 ? Math.max(0, Math.min(1, gone / slack)) : 0.5);
    const part = {
      right: share(view.x - whole.x, whole.across - view.width),
      below: share(view.y - whole.y, whole.down - view.height),
    };
    if (!this.frame.matches(".zoomed")) return { scale: isClose(scale, usual) ? null : 0 };
    return { scale: isClose(scale, usual) ? null : scale, part };
  }

  // Pans to a node that is out of sight.
  reveal(node) {
    if (!node || !this.#laid) return;
    const [box, frame] = [node.getBoundingClientRect(), this.frame.getBoundingClientRect()];
    const { a: scale } = this.picture.getScreenCTM();
    const { x, y, width, height } = this.picture.viewBox.baseVal;
    const { whole } = this.#laid;
    const shifted = (start, size, near, far, first, length) => {
      if (size >= length || (box[near] > frame[near] && box[far] < frame[far])) return start;
      const centred = start + (box[near] + box[far] - frame[near] - frame[far]) / 2 / scale;
      return Math.max(first, Math.min(first + length - size, centred));
    };
    const corner = [
      shifted(x, width, "left", "right", whole.x, whole.across),
      shifted(y, height, "top", "bottom", whole.y, whole.down),
    ];
    this.picture.setAttribute("viewBox", [...corner, width, height].join(" "));
  }
}
