// Pointer gestures: tells a drag from a tap, and a touch drag from a scroll.
const HOLD_MILLISECONDS = 350;
const MOUSE_SLOP_PIXELS = 3;
const TOUCH_SLOP_PIXELS = 10;
const root = document.documentElement;
let isDragging = false;

// Chromium ignores touch-action inside an SVG, so a drag cancels the touch events instead. Safari needs this listener
// before the touch starts.
const preventScroll = (event) => isDragging && event.cancelable && event.preventDefault();
addEventListener("touchmove", preventScroll, { passive: false });

// Whether a swipe by (dx, dy) pixels could be meant to scroll this page, or the page that frames it.
function canScroll(dx, dy) {
  if (visualViewport.scale > 1.01 || root.scrollWidth > root.clientWidth) return true;
  return Math.abs(dx) < 2 * Math.abs(dy) && (root.scrollHeight > root.clientHeight || window !== top);
}

// Follows the pointer of the pointerdown event `start`, then calls exactly one of onDrop, onTap and onCancel.
// A mouse drags at once. A finger or pen drags after a hold, in a direction that cannot scroll, or if `isImmediate`.
// onStart is called when the pointer takes hold, and onMove for each move beyond the slop after that.
export function trackDrag(start, { onStart, onMove, onDrop, onTap, onCancel, isImmediate = false }) {
  if (start.button || !start.isPrimary) return;
  const isMouse = start.pointerType === "mouse";
  const listeners = new AbortController();
  const listen = (type, listener, target = window) => target.addEventListener(type, listener, { signal: listeners.signal, passive: false });
  const holdTimer = setTimeout(beginDrag, HOLD_MILLISECONDS);
  let hasMoved = false;

  function beginDrag() {
    clearTimeout(holdTimer);
    isDragging = true;
    root.classList.add("dragging");
    onStart?.();
  }

  function finish(callback, event) {
    clearTimeout(holdTimer);
    listeners.abort();
    isDragging = false;
    root.classList.remove("dragging");
    callback?.(event);
  }

  listen("pointermove", (event) => {
    if (event.pointerId !== start.pointerId) return;
    const [dx, dy] = [event.clientX - start.clientX, event.clientY - start.clientY];
    hasMoved ||= Math.hypot(dx, dy) > (isMouse ? MOUSE_SLOP_PIXELS : TOUCH_SLOP_PIXELS);
    if (!hasMoved) return;
    if (!isDragging && canScroll(dx, dy)) return finish(onCancel, event);
    if (!isDragging) beginDrag();
    onMove?.(event);
  });
  listen("pointerup", (event) => event.pointerId === start.pointerId && finish(hasMoved ? onDrop : onTap, event));
  listen("pointercancel", (event) => finish(onCancel, event));
  listen("touchstart", (event) => event.touches.length > 1 && finish(onCancel, event)); // a pinch
  listen("touchmove", preventScroll, start.target); // touch events stay on their first target, even once a morph removes it
  listen("contextmenu", (event) => (isMouse ? finish(onCancel, event) : event.preventDefault()));
  start.preventDefault();
  if (isMouse || isImmediate) beginDrag();
}

// The first click of a double click may open or close something, and so put another control under the second.
let firstClick = {};
addEventListener("click", (event) => {
  const { clientX: x, clientY: y, detail: clickCount } = event;
  const control = event.target.closest?.("a, button, [tabindex]");
  if (clickCount === 1) firstClick = { x, y, control };
  const isRepeat = clickCount > 1 && Math.hypot(x - firstClick.x, y - firstClick.y) < 2 * TOUCH_SLOP_PIXELS;
  if (!isRepeat || !control || control === firstClick.control) return;
  event.preventDefault();
  event.stopImmediatePropagation();
}, { capture: true });
