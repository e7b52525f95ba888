// Pan and zoom by mouse, touch and keyboard. It moves the SVG's viewBox, so text stays sharp.

const STEP = 1.5;
const LARGEST = 4; // pixels per unit of the drawing
const DRAG = 4; // pixels; a shorter move is a click
const HELP = "Drag or arrow keys to pan. Pinch, Ctrl+wheel, + or \u2212 to zoom; 0 to fit.";

// `frame` is a .zoom element that holds an <svg>, now or later. Call `fit()` after replacing the <svg>.
export function panZoom(frame) {
  const wholes = new WeakMap();
  const pointers = new Map();
  let travelled = 0;

  // Runs `change(view, whole, pixelsPerUnit, svg)`, then keeps the view within the drawing.
  function adjust(change) {
    const svg = frame.querySelector("svg");
    if (!svg) return;
    const { x, y, width, height } = svg.viewBox.baseVal;
    const view = { x, y, width, height };
    if (!wholes.has(svg)) wholes.set(svg, { ...view });
    const whole = wholes.get(svg);
    change(view, whole, svg.getScreenCTM()?.a || 1, svg);
    view.x = clamp(view.x, whole.x, whole.x + whole.width - view.width);
    view.y = clamp(view.y, whole.y, whole.y + whole.height - view.height);
    svg.setAttribute("viewBox", `${view.x} ${view.y} ${view.width} ${view.height}`);
    frame.classList.toggle("zoomed", view.width < whole.width * 0.999);
  }

  const fit = () => adjust((view, whole) => Object.assign(view, whole));

  const pan = (right, down) =>
    adjust((view, _, scale) => {
      view.x -= right / scale;
      view.y -= down / scale;
    });

  const zoom = (factor, at) =>
    adjust((view, whole, scale, svg) => {
      const fixed = at
        ? new DOMPoint(at.clientX, at.clientY).matrixTransform(svg.getScreenCTM().inverse())
        : { x: view.x + view.width / 2, y: view.y + view.height / 2 };
      const shrink = Math.min(1 / Math.min(factor, Math.max(1, LARGEST / scale)), whole.width / view.width);
      view.x = fixed.x - (fixed.x - view.x) * shrink;
      view.y = fixed.y - (fixed.y - view.y) * shrink;
      view.width *= shrink;
      view.height *= shrink;
    });

  const keys = {
    "+": () => zoom(STEP),
    "=": () => zoom(STEP),
    "-": () => zoom(1 / STEP),
    0: fit,
    ArrowLeft: () => pan(60, 0),
    ArrowRight: () => pan(-60, 0),
    ArrowUp: () => pan(0, 60),
    ArrowDown: () => pan(0, -60),
  };
  frame.addEventListener("keydown", (event) => {
    if (!keys[event.key] || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    event.stopPropagation();
    keys[event.key]();
  });

  // A bare wheel scrolls the page until the picture has been clicked.
  const onWheel = (event) => {
    if (!event.ctrlKey && !event.metaKey && !frame.matches(":focus-within")) return;
    event.preventDefault();
    zoom(STEP ** clamp(-event.deltaY / (event.deltaMode ? 3 : 100), -1, 1), event);
  };
  frame.addEventListener("wheel", onWheel, { passive: false });

  frame.addEventListener("dblclick", (event) => event.target.closest("button") || zoom(STEP ** 2, event));
  frame.addEventListener("pointerdown", (event) => {
    travelled = 0;
    if (event.button === 0 && !event.target.closest("button")) pointers.set(event.pointerId, event);
  });
  frame.addEventListener("pointermove", (event) => {
    const last = pointers.get(event.pointerId);
    if (!last) return;
    pointers.set(event.pointerId, event);
    travelled += distance(event, last);
    if (travelled > DRAG) frame.setPointerCapture(event.pointerId);
    const other = [...pointers.values()].find((pointer) => pointer !== event);
    if (other) zoom(distance(event, other) / (distance(last, other) || 1), other);
    else pan(event.clientX - last.clientX, event.clientY - last.clientY);
  });
  for (const end of ["pointerup", "pointercancel", "pointerleave"]) {
    frame.addEventListener(end, (event) => pointers.delete(event.pointerId));
  }
  addEventListener("beforeprint", fit);

  const tools = Object.assign(document.createElement("div"), { className: "zoom-tools" });
  for (const [textContent, title, key] of [["+", "Zoom in", "+"], ["\u2212", "Zoom out", "-"], ["Fit", "Fit", 0]]) {
    const button = { type: "button", textContent, title, ariaLabel: title, onclick: keys[key] };
    tools.append(Object.assign(document.createElement("button"), button));
  }
  frame.append(tools);
  Object.assign(frame, { tabIndex: 0, role: "group", ariaLabel: `Diagram. ${HELP}` });
  tools.dataset.help = HELP;
  return { fit };
}

const clamp = (value, low, high) => Math.max(low, Math.min(high, value));
const distance = (one, other) => Math.hypot(one.clientX - other.clientX, one.clientY - other.clientY);
