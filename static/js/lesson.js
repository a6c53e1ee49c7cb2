// The E key, which leaves a lesson and returns to it, on the player and on a dataset's page.
import { isTextControl } from "./screen.js";
import { readSession, writeSession } from "./storage.js";

const FULLSCREEN_KEY = "restore-fullscreen";

addEventListener("keydown", (event) => {
  if (event.key?.toLowerCase() !== "e" || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  // A question focuses its own answer field, and no number starts with an E.
  const isEmptyAnswer = event.target.matches(".answer input") && !event.target.value;
  const link = document.querySelector("[data-lesson-link]");
  if (!link || (isTextControl(event.target) && !isEmptyAnswer)) return;
  event.preventDefault();
  link.click();
});

// Loading another document ends full screen, and only a key press or a click may request it again.
let shouldRestoreFullscreen = Boolean(readSession(FULLSCREEN_KEY));
writeSession(FULLSCREEN_KEY, "");

export function rememberFullscreen() {
  if (document.fullscreenElement || shouldRestoreFullscreen) writeSession(FULLSCREEN_KEY, "1");
}

function restoreFullscreen(event) {
  if (!shouldRestoreFullscreen || !document.querySelector(".present")) return;
  shouldRestoreFullscreen = false;
  if (event.key !== "Escape") document.documentElement.requestFullscreen().catch(() => {}); // a refusal leaves it in the window
}
addEventListener("keydown", restoreFullscreen);
addEventListener("click", restoreFullscreen);
addEventListener("click", (event) => event.target.closest("[data-lesson-link]") && !document.getElementById("player") && rememberFullscreen());
