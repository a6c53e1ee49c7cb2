// Dragging, nudging or clicking a mark. The server says what each means (Grip and Click in marks.py).
import { trackDrag } from "./gestures.js";
import { rounded, within } from "./rows.js";
import { say } from "./screen.js";
import { buildUrl, changeRun, currentUrl, jump, step } from "./steps.js";
import { applyEdit, editParameters } from "./undo.js";

const NUDGES = { ArrowLeft: [-12, 0], ArrowRight: [12, 0], ArrowUp: [0, -12], ArrowDown: [0, 12] };

function dragged(parameters, { fields, digits, at, per_unit: perUnit }, offset) {
  const [x, y] = at.map((value, axis) => (offset[axis] ? rounded(value + offset[axis] * perUnit[axis], perUnit[axis]) : value));
  const filled = (template) =>
    template.replace(/\{(.+?),(.+?),(.+?)\}/g, (_, a, b, c) => Number((+a + b * x + c * y).toPrecision(digits)));
  assign(parameters, fields, filled);
}

// A mark with an id is read again when its action runs, so that quick clicks, nudges and drags add up.
const refreshMark = (mark) => document.getElementById(mark.id) ?? mark;
const gripOf = (mark) => JSON.parse(refreshMark(mark).dataset.grip);
const isLive = () => ["by-hand", "lesson"].includes(step().dataset.mode);
const describeMove = (mark) => (isLive() ? "" : `${mark.getAttribute("aria-label").split(". Drag it")[0]} was moved.`);

function assign(parameters, fields, filled = (text) => text) {
  for (const [name, template] of Object.entries(fields)) {
    if (template) parameters.set(name, filled(template));
    else parameters.delete(name);
  }
}

export function press({ target }) {
  const mark = target.closest?.("[data-click]");
  if (!mark) return false;
  applyEdit(() => {
    const { click, message } = refreshMark(mark).dataset;
    return click ? { url: buildUrl((parameters) => assign(parameters, JSON.parse(click))), message } : {};
  });
  return true;
}
addEventListener("click", press);

addEventListener("pointerdown", (start) => {
  const mark = start.target.closest?.("[data-grip]");
  if (!mark) return;
  const pixels = mark.ownerSVGElement.getScreenCTM().a;
  const transform = mark.getAttribute("transform");
  const { e: x, f: y } = mark.transform.baseVal.getItem(0).matrix;
  const frame = mark.parentNode.querySelector("svg").viewBox.baseVal;
  const grip = gripOf(mark);
  let offset, fields, startUrl;
  const applyOffset = (parameters) => {
    fields ??= gripOf(mark).fields;
    startUrl ??= currentUrl();
    dragged(parameters, { ...grip, fields }, offset);
  };
  trackDrag(start, {
    onMove: (event) => {
      offset = [
        within(x + (event.clientX - start.clientX) / pixels, frame.x, frame.width) - x,
        within(y + (event.clientY - start.clientY) / pixels, frame.y, frame.height) - y,
      ];
      if (isLive()) jump(() => buildUrl(applyOffset, startUrl));
      else mark.setAttribute("transform", `translate(${x + offset[0]} ${y + offset[1]})`);
    },
    onDrop: () => {
      mark.blur(); // the arrow keys step again
      if (isLive()) changeRun(applyOffset, false);
      else editParameters(applyOffset, describeMove(mark));
    },
    onTap: ({ pointerType }) => pointerType === "touch" && say("Touch and hold it, then drag."),
    onCancel: () => {
      if (offset && isLive()) jump(() => startUrl ?? currentUrl());
      else mark.setAttribute("transform", transform);
    },
  });
});

export function nudge(event) {
  const mark = event.target.closest?.("[data-grip]");
  if (mark && NUDGES[event.key]) editParameters((parameters) => dragged(parameters, gripOf(mark), NUDGES[event.key]), describeMove(mark));
  return Boolean(mark && NUDGES[event.key]);
}
