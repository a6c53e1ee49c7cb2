// Fitting the screen: how much room the server may draw in, and squeezing the words when they overflow.
const byId = (id) => document.getElementById(id);
const GRAIN = 4;

// Whether `element` uses letter and arrow keys itself.
export const isTextControl = (element) => element.matches("select, textarea, input:not([type=range], [type=checkbox])");

// The stage's width and height and the timeline's width, in sixteenths of a rem. Rounding down keeps text full size.
export function measureRoom() {
  const unit = parseFloat(getComputedStyle(document.documentElement).fontSize) / 16;
  const units = (pixels, least) => Math.max(Math.floor(pixels / unit / GRAIN) * GRAIN, least);
  const stage = byId("stage");
  const stacked = getComputedStyle(stage).getPropertyValue("--stacked");
  const height = stacked ? 0 : units(stage.clientHeight, 300);
  return `${units(stage.clientWidth, 280)}x${height}x${units(byId("timeline").clientWidth, 200)}`;
}

export function fitStory() {
  const story = byId("story");
  if (!story) return;
  const overflows = (box) => box && (box.scrollHeight > box.clientHeight + 1 || box.scrollWidth > box.clientWidth + 1);
  delete story.dataset.squeeze;
  for (let level = 1; level <= 6 && (overflows(byId("working")) || overflows(story)); level++) {
    story.dataset.squeeze = [1, 2, 3, 4, 5, 6].slice(0, level).join(" ");
  }
}

const UNDO_MILLISECONDS = 12_000;
let noticeTimer;
export function say(text, milliseconds = 3000) {
  byId("notice").textContent = text;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => (byId("notice").textContent = ""), milliseconds);
}

export function offerUndo(message, undo) {
  const button = Object.assign(document.createElement("button"), { textContent: "Undo" });
  button.addEventListener("click", () => {
    say("");
    undo();
  });
  say(message, UNDO_MILLISECONDS);
  byId("notice").append(button);
}

export function withdrawUndo() {
  if (byId("notice").querySelector("button")) say("");
}
