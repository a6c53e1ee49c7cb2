// What the player and the dataset page share: linked pointing, dragging a row's dot, and sending an edit.
import { trackDrag } from "./gestures.js";
import { patiently } from "./network.js";
import { offerUndo, say } from "./screen.js";

// Pointing at a row, a mark or a number lights up everything that shares its first key.
function light({ target }) {
  const key = target.closest?.("[data-key]")?.dataset.key.split(" ")[0];
  for (const element of document.querySelectorAll(".lit")) element.classList.remove("lit");
  if (key) for (const element of document.querySelectorAll(`[data-key~="${key}"]`)) element.classList.add("lit");
}
addEventListener("pointerover", light);
addEventListener("focusin", light);

export const rowOf = (element) => Number(element.closest?.('[data-key^="row-"]')?.dataset.key.match(/\d+/)[0]);
export const within = (value, start, length) => Math.min(Math.max(value, start), start + length);

// A round number, as fine as the eye can place.
export function rounded(value, perUnit, whole) {
  const grain = Math.max(10 ** Math.ceil(Math.log10(Math.abs(perUnit))), whole ? 1 : 0);
  return Number((Math.round(value / grain) * grain).toPrecision(13));
}

// The cells of a row at the pointer, on a plane whose axes are columns of the table.
export function cellsAt(plane, { clientX, clientY }) {
  const { across, up } = JSON.parse(plane.dataset.columns);
  const point = new DOMPoint(clientX, clientY).matrixTransform(plane.ownerSVGElement.getScreenCTM().inverse());
  const frame = plane.viewBox.baseVal;
  const places = [[across, within(point.x, frame.x, frame.width)], [up, within(point.y, frame.y, frame.height)]];
  const cell = ([axis, place]) => [axis.column, rounded(axis.start + axis.per_unit * place, axis.per_unit, axis.whole)];
  return Object.fromEntries(places.filter(([axis]) => axis.column).map(cell));
}

let rowDrag = Promise.resolve();
// Await this before a morph, which would turn the dot under the pointer into another row's.
export const waitForRowDrag = () => rowDrag;

// The result of getContext() at pointerdown is the second argument of `send` and `onClick`.
export function onRowDragged(send, onClick, isAllowed = () => true, getContext = () => undefined) {
  addEventListener("pointerdown", (start) => {
    const dot = start.target.closest?.('g > g > path[data-key^="row-"], g[id$=spotlight][data-key^="row-"]');
    const plane = dot?.closest("[role=group]").querySelector("[data-columns]");
    if (!plane || !isAllowed() || dot.closest("[data-grip]")) return;
    const [pixels, row, context] = [dot.ownerSVGElement.getScreenCTM().a, rowOf(dot), getContext()];
    let endDrag = () => {};
    const release = () => {
      endDrag();
      dot.removeAttribute("style");
    };
    trackDrag(start, {
      onStart: () => (rowDrag = new Promise((resolve) => (endDrag = resolve))),
      onMove: ({ clientX, clientY }) => (dot.style.translate = `${(clientX - start.clientX) / pixels}px ${(clientY - start.clientY) / pixels}px`),
      onDrop: async (end) => {
        endDrag();
        if (plane.isConnected) await send({ action: "set-cells", row, cells: cellsAt(plane, end) }, context);
        release();
      },
      onTap: () => {
        release();
        onClick(row, context);
      },
      onCancel: release,
    });
  });
}

// Returns the server's { url, message }. If the edit is refused, shows the reason and returns no url.
export async function sendEdit(url, body) {
  const headers = { "Content-Type": "application/json", Accept: "application/json" };
  const answer = await (await patiently(url, { method: "POST", headers, body: JSON.stringify(body) })).json();
  if (!answer.url) say(answer.detail, 8000);
  return answer;
}

// Like sendEdit, but shows the message with an Undo button and returns only the new table's URL.
export async function post(url, body, undo = location.assign.bind(location, location.href)) {
  const answer = await sendEdit(url, body);
  if (answer.message) offerUndo(answer.message, undo);
  return answer.url;
}
