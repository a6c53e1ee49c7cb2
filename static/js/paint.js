// Drawing a picture with a mouse or a finger. The server says which parameters hold it, and the brush (figures/pad.py).
import { trackDrag } from "./gestures.js";
import { say } from "./screen.js";
import { editParameters } from "./undo.js";

const surface = () => document.querySelector("[data-paint]");
const described = (mark) => JSON.parse(mark.dataset.paint);

// The surface is read when its turn comes, so that quick strokes add up. Blank pixels stay out of the link, but for
// the first: a link with no pixel at all would open on the example.
const repaint = (message, change) =>
  editParameters((parameters) => {
    if (!surface()) return;
    const paint = described(surface());
    change(paint).forEach((value, pixel) => {
      if (value || !pixel) parameters.set(paint.fields[pixel], value);
      else parameters.delete(paint.fields[pixel]);
    });
  }, message);

// A swipe over the pad scrolls. Once the pad is tapped, drawn on or cleared, a finger draws at once until it touches elsewhere.
const rootClasses = document.documentElement.classList;
const setActive = (isActive) => rootClasses.toggle("painting", isActive);

function distanceToSegment([x, y], [x0, y0], [x1, y1]) {
  const [across, down] = [x1 - x0, y1 - y0];
  const along = Math.min(Math.max(((x - x0) * across + (y - y0) * down) / (across ** 2 + down ** 2 || 1), 0), 1);
  return Math.hypot(x - x0 - along * across, y - y0 - along * down);
}

addEventListener("pointerdown", (start) => {
  const mark = start.target.closest?.("[data-paint]");
  if (!mark) return setActive(false);
  const { fields, brush: [solid, reach], box: [left, top, size] } = described(mark);
  const side = Math.sqrt(fields.length);
  const toFigure = mark.getScreenCTM().inverse();
  const placeOf = ({ clientX, clientY }) => {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(toFigure);
    return [(x - left) / size, (y - top) / size];
  };
  const corners = fields.map((_, pixel) => [(pixel % side) / side, Math.floor(pixel / side) / side]);
  const shares = fields.map(() => 0);
  let last = placeOf(start);
  // An earlier stroke's page may arrive during this one and sweep the wet ink away, so each move lays it afresh.
  const follow = (event) => {
    const now = placeOf(event);
    corners.forEach((corner, pixel) => {
      const distance = distanceToSegment(corner.map((edge) => edge + 0.5 / side), last, now);
      shares[pixel] = Math.max(shares[pixel], Math.min((reach - distance) / (reach - solid), 1));
    });
    last = now;
    const cell = ([x, y], pixel) =>
      `<rect x="${left + x * size}" y="${top + y * size}" width="${size / side}" height="${size / side}" opacity="${shares[pixel]}"/>`;
    wet.innerHTML = corners.map(cell).join("");
    if (!wet.isConnected) surface()?.append(wet);
  };
  const wet = document.createElementNS(mark.namespaceURI, "g");
  wet.classList.add("wet");
  const commitStroke = () =>
    repaint("A stroke was drawn.", ({ values, full, whole }) =>
      values.map((value, pixel) => {
        const ink = whole ? Math.round(shares[pixel] * full) : Number((shares[pixel] * full).toPrecision(2));
        return ink > 0 ? Math.max(value, ink) : value;
      }),
    );
  trackDrag(start, {
    isImmediate: rootClasses.contains("painting"),
    onStart: () => {
      setActive(true);
      follow(start);
    },
    onMove: follow,
    onDrop: commitStroke,
    onTap: () => {
      if (rootClasses.contains("painting")) return commitStroke();
      setActive(true);
      say("Now draw. To scroll, swipe outside the picture.");
    },
    onCancel: () => wet.remove(),
  });
});

function stamp(event) {
  const mark = event.target.closest?.("[data-stamp]");
  if (!mark || (event.key && ![" ", "Enter"].includes(event.key))) return;
  event.preventDefault();
  event.stopPropagation(); // Space would also play
  const values = JSON.parse(mark.dataset.stamp);
  setActive(true);
  repaint(values.some(Boolean) ? "The picture was replaced." : "The picture was cleared.", () => values);
}
addEventListener("click", stamp);
addEventListener("keydown", stamp, { capture: true });
