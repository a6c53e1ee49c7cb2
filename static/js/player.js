// The player's keys, buttons and pointing. Every step is drawn by the server; no algorithm runs here.
import { nudge, press } from "./drag.js";
import "./editing.js";
import "./glide.js";
import "./paint.js";
import { fitStory, isTextControl } from "./screen.js";
import "./settings.js";
import { share } from "./share.js";
import "./turn.js";
import { changeRun, enqueueAction, jump, linkFor, move, refit, showRun, step, toggleHolding, waitForActions } from "./steps.js";
import { undoTableEdit } from "./undo.js";

const page = document.documentElement;
const [SLOWEST, QUICKEST, WHOLE_RUN] = [1300, 40, 26000];
// Hundreds of epochs play as a film; anything shorter, and every detail, at a pace that can be read.
function beat() {
  const steps = step().dataset.step.includes(".") ? 1 : (document.getElementById("scrub")?.max ?? 1);
  return steps > 40 ? Math.max(WHOLE_RUN / steps / 2, QUICKEST) : SLOWEST;
}
const MOVES = {
  ArrowRight: "next", PageDown: "next", ArrowLeft: "back", PageUp: "back",
  ArrowDown: "down", ArrowUp: "up", Home: "first", End: "last", c: "change",
};
const presenting = () => Boolean(document.querySelector(".present"));
let playTimer;

function pause() {
  clearTimeout(playTimer);
  page.classList.remove("playing");
}

async function playOn() {
  await move(linkFor("next") ? "next" : "first");
  clearTimeout(playTimer);
  if (!linkFor("next")) pause();
  else if (page.classList.contains("playing")) playTimer = setTimeout(playOn, beat());
}

function present(on) {
  if (on === presenting()) return;
  changeRun((parameters) => (on ? parameters.set("present", 1) : parameters.delete("present")), false);
  if (on) page.requestFullscreen?.().catch(() => {}); // a refusal leaves it presenting in the window
  else if (document.fullscreenElement) document.exitFullscreen();
}

const actions = {
  play: () => (page.classList.toggle("playing") ? playOn() : pause()),
  present: () => present(!presenting()),
  share,
  undo: undoTableEdit,
  // A change that is still on its way alters the link's href.
  follow: (link) => waitForActions().then(() => location.assign(link.href)),
  // Morphing keeps the document, and so keeps full screen.
  lesson: () => enqueueAction(() => showRun(document.querySelector("[data-lesson-link]").getAttribute("href"))),
};
const blank = () => page.classList.toggle("blank");
const KEYS = {
  " ": actions.play, p: actions.present, s: share,
  h: toggleHolding, b: blank, ".": blank,
  "?": () => document.getElementById("keys").togglePopover(),
};

addEventListener("keydown", (event) => {
  if (!step() || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  if (key === "Escape" && !document.querySelector(":popover-open")) {
    return event.target.matches("[data-grip], #settings :is(input, select)") ? event.target.blur() : present(false);
  }
  if (event.target.closest(".terms")) return; // the keys scroll the open list of terms
  // A clicker's two keys always step, whatever has the focus.
  const isTyping = (isTextControl(event.target) || event.target.matches(".answer button")) && !key.startsWith("Page");
  if (isTyping || (key === " " && event.target.matches("button, [type=checkbox]"))) return;
  if (nudge(event) || ([" ", "Enter"].includes(key) && press(event))) pause();
  else if (MOVES[key] && page.classList.contains("blank")) blank();
  else if (MOVES[key]) pause(), move(MOVES[key]);
  else if (KEYS[key]) KEYS[key]();
  else return;
  event.preventDefault();
});

addEventListener("click", (event) => {
  const control = event.target.closest("[data-move], [data-action]");
  if (!control || control.target || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  if (control.dataset.action) return actions[control.dataset.action](control, event);
  pause();
  move(control.dataset.move);
});

addEventListener("input", ({ target }) => {
  if (target.id !== "scrub") return;
  pause();
  const { value } = target;
  jump(() => target.dataset.url + value);
});

let restTimer;
addEventListener("pointermove", () => {
  if (!presenting()) return;
  page.classList.add("pointing");
  clearTimeout(restTimer);
  restTimer = setTimeout(() => page.classList.remove("pointing"), 2000);
});

let resizeTimer;
addEventListener("resize", () => {
  fitStory();
  clearTimeout(resizeTimer);
  resizeTimer = setTimeout(refit, 80);
});
addEventListener("change", ({ target }) => target.form && pause());
addEventListener("run-shown", pause);
addEventListener("pagehide", pause);
document.addEventListener("fullscreenchange", () => document.fullscreenElement || present(false));
document.fonts.addEventListener("loadingdone", () => (refit(), fitStory()));
refit();
