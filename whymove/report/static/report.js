
for (const frame of document.querySelectorAll(".zoom")) {
  const svg = frame.querySelector("svg");
  svg.style.maxHeight = `${svg.viewBox.baseVal.height}px`; // it fits the page's width, and is never enlarged
  panZoom(frame);
}

// A table that is too wide for a phone becomes a card for each row, whose cells repeat their headings.
function fitTables() {
  for (const frame of document.querySelectorAll(".scroll")) {
    frame.classList.remove("stacked");
    frame.classList.toggle("stacked", frame.scrollWidth > frame.clientWidth);
  }
}
for (const table of document.querySelectorAll("table")) {
  const headings = table.tHead.rows[0].cells;
  for (const cell of table.querySelectorAll("td")) cell.dataset.heading = headings[cell.cellIndex].textContent;
}
fitTables();
addEventListener("resize", fitTables);
addEventListener("toggle", fitTables, { capture: true });

addEventListener("beforeprint", () => {
  const folded = document.querySelectorAll("details:not([open])");
  folded.forEach((details) => (details.open = true));
  addEventListener("afterprint", () => folded.forEach((details) => (details.open = false)), { once: true });
});
