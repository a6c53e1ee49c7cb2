// Getting steps onto the screen: the moves still wanted, fetching ahead, and the address bar.
import { pushUrl, replaceUrl } from "./history.js";
import { rememberFullscreen } from "./lesson.js";
import { patiently } from "./network.js";
import { waitForRowDrag } from "./rows.js";
import { fitStory, measureRoom, say } from "./screen.js";

const page = document.documentElement;
const MOST_KEPT = 300;
const fetched = new Map();
let queue = Promise.resolve();
let pendingCount = 0;
let busyTimer;
// Each counter cancels queued actions: Back and Forward cancel all, a jump the moves before it, and a new run the jumps behind it.
let traversalCount = 0;
let jumpCount = 0;
let runCount = 0;
let room = "";
let holding = false;

export const step = () => document.getElementById("step");
export const currentUrl = () => (step() ?? document.getElementById("player")).dataset.url;
export const linkFor = (move) => document.querySelector(`[data-move="${move}"]`)?.getAttribute("href");
const isHeld = () => step()?.classList.contains("held");
const isWide = () => step().classList.contains("wide");
const inRoom = (url) => (room ? `${url}${url.includes("?") ? "&" : "?"}room=${room}` : url);

// A step that is fetched ahead gets one try, so that a waiting class does not ask for many at once.
function fetchStep(url, ask = patiently) {
  const key = inRoom(url);
  if (!fetched.has(key)) {
    if (fetched.size >= MOST_KEPT) fetched.delete(fetched.keys().next().value);
    const text = ask(key, { headers: { "HX-Request-Type": "partial" } }).then((response) => {
      if (!response.ok) throw new Error("refused", { cause: url });
      return response.text();
    });
    text.catch(() => fetched.delete(key));
    fetched.set(key, text);
  }
  return fetched.get(key);
}

const morph = (target, text, select) => htmx.swap({ target, sourceElement: target, text, select, swap: "outerMorph" });

async function showStep(url, held = false) {
  const text = await fetchStep(url).catch(() => fetchStep(url));
  const wasWide = isWide();
  // A held step keeps the last figure, since the new one would give the result away.
  document.getElementById("stage").toggleAttribute("hx-morph-skip", held);
  await morph(step(), text);
  step().classList.toggle("held", held && Boolean(step().querySelector(".result")));
  if (held && !isHeld()) await showStep(url);
  if (wasWide !== isWide()) {
    room = measureRoom();
    await showStep(url, held);
  }
}

export async function showRun(url, remember = true) {
  const traversal = traversalCount;
  const text = await (await patiently(inRoom(url))).text();
  await waitForRowDrag();
  if (traversal !== traversalCount) return;
  if (!text.includes('id="player"')) {
    rememberFullscreen();
    return location.assign(url);
  }
  document.getElementById("stage")?.removeAttribute("hx-morph-skip");
  await morph(document.getElementById("player"), text, "#player");
  if (remember) pushUrl(currentUrl());
  runCount++;
  fetched.clear();
  dispatchEvent(new Event("run-shown"));
  refit();
}

function settle() {
  replaceUrl(currentUrl());
  requestAnimationFrame(fitStory);
  dispatchEvent(new Event("step-shown"));
  setTimeout(() => step()?.dataset.ahead.split(" ").filter(Boolean).forEach((url) => fetchStep(url, fetch)));
}

// Runs `action` after all earlier ones, so ten quick presses go ten steps. Resolves once it has run, failed or been cancelled.
export function enqueueAction(action, isCancelled = () => false) {
  const traversal = traversalCount;
  if (!pendingCount++) busyTimer = setTimeout(() => page.classList.add("busy"), 100);
  queue = queue.then(async () => {
    try {
      if (traversal !== traversalCount || isCancelled()) return;
      await action();
      if (traversal === traversalCount) settle();
    } catch (error) {
      if (error.cause) location.assign(error.cause); // the whole page says what is wrong
      else say("The server did not answer. Try again.");
    } finally {
      if (!--pendingCount) {
        clearTimeout(busyTimer);
        page.classList.remove("busy");
      }
    }
  });
  return queue;
}

export const waitForActions = () => queue;

export function move(name) {
  const [jumpIndex, seenUrl] = [jumpCount, currentUrl()];
  return enqueueAction(() => {
    // On an open question Next reveals the answer, so it applies only to the question that was on screen.
    if (name === "next" && step()?.classList.contains("asking") && currentUrl() !== seenUrl) return;
    if (name === "next" && isHeld()) return showStep(currentUrl());
    const url = linkFor(name);
    return url && showStep(url, holding && name === "next");
  }, () => jumpIndex !== jumpCount);
}

// `target` is a URL of the run on screen, or a function that returns a URL once the earlier actions are done.
export function jump(target) {
  const [jumpIndex, runIndex, isLazy] = [++jumpCount, runCount, typeof target === "function"];
  return enqueueAction(
    () => showStep(isLazy ? target() : target),
    () => jumpIndex !== jumpCount || !step() || (!isLazy && runIndex !== runCount),
  );
}

export const parseParameters = (url) => new URL(url, location).searchParams;
export const getDataset = (url) => parseParameters(url).get("dataset");

// Returns `url` after `edit` has changed its URLSearchParams.
export function buildUrl(edit, url = currentUrl()) {
  const edited = new URL(url, location);
  edit(edited.searchParams);
  return edited.pathname + edited.search;
}

// `edit` changes the current address's parameters, once the earlier actions are done.
export const changeRun = (edit, remember = true) => enqueueAction(() => showRun(buildUrl(edit), remember));

export function refit() {
  if (!step()) return;
  room = measureRoom();
  if (room !== step().dataset.room) enqueueAction(() => showStep(currentUrl()), () => !step());
  else settle();
}

export function toggleHolding() {
  holding = !holding;
  say(holding ? "Each result now waits for one more click." : "Results show at once.");
}

addEventListener("popstate", () => {
  const url = location.pathname + location.search;
  traversalCount++;
  enqueueAction(() => showRun(url, false));
});
