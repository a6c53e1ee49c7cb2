// Drawing points. The text box is the table; the plane only shows it.
import { trackDrag } from "./gestures.js";
import { cellsAt } from "./rows.js";
import { offerUndo, withdrawUndo } from "./screen.js";
import { readSession, writeSession } from "./storage.js";

const text = document.getElementById("text");
const STORAGE_KEY = "drawn-points";
const SPACING = 22; // pixels between the points of a stroke
const pen = (letter) => document.querySelector(letter ? `[name=pen][value="${CSS.escape(letter)}"]` : "[name=pen]:checked");

function redraw() {
  writeSession(STORAGE_KEY, text.value);
  const points = text.value.split("\n").slice(1).map((line) => line.split(",").map((cell) => cell.trim()));
  for (const plane of document.querySelectorAll("[data-columns]")) {
    const { across, up } = JSON.parse(plane.dataset.columns);
    const dots = points.filter(([x, y, letter]) => letter && pen(letter) && isFinite(x) && isFinite(y)).map(([x, y, letter]) => {
      const dot = document.createElementNS(plane.namespaceURI, "path");
      dot.setAttribute("d", `M${(x - across.start) / across.per_unit} ${(y - up.start) / up.per_unit}${pen(letter).dataset.shape}`);
      dot.setAttribute("fill", pen(letter).dataset.fill);
      return dot;
    });
    plane.replaceChildren(...dots);
  }
}

function write(lines) {
  text.value = `${lines.join("\n")}\n`;
  text.scrollTop = text.scrollHeight;
  redraw();
}
const lines = () => text.value.trimEnd().split("\n");

document.getElementById("canvas").addEventListener("pointerdown", (start) => {
  const plane = start.target.closest(".picture")?.querySelector("[data-columns]");
  if (!plane) return;
  const linesBefore = lines();
  let last;
  const add = (event) => {
    if (last && Math.hypot(event.clientX - last.clientX, event.clientY - last.clientY) < SPACING) return;
    last = event;
    const { x, y } = cellsAt(plane, event);
    write([...lines(), `${x},${y},${pen().value}`]);
  };
  const finishStroke = () => {
    if (!last) add(start);
    const count = lines().length - linesBefore.length;
    offerUndo(`Added ${count} ${count === 1 ? "point" : "points"} to class ${pen().value}.`, () => write(linesBefore));
  };
  trackDrag(start, { onStart: () => add(start), onMove: add, onDrop: finishStroke, onTap: finishStroke, onCancel: () => last && write(linesBefore) });
});

function keepLines(count, message) {
  const linesBefore = lines();
  if (linesBefore.length < 2) return;
  write(linesBefore.slice(0, count));
  offerUndo(message, () => write(linesBefore));
}
document.getElementById("take-back").addEventListener("click", () => keepLines(-1, "Removed the last point."));
document.getElementById("clear").addEventListener("click", () => keepLines(1, "Removed all points."));
text.addEventListener("input", () => {
  withdrawUndo();
  redraw();
});
text.value = readSession(STORAGE_KEY) ?? text.value;
redraw();
