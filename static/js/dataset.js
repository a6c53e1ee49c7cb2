// The dataset page. Every change makes a new table, whose page is morphed in.
import { replayEarlyInput } from "./controls.js";
import { patiently } from "./network.js";
import { onRowDragged, post, waitForRowDrag } from "./rows.js";
import { say } from "./screen.js";

const getRoot = () => document.getElementById("dataset");
const getDatasetId = () => getRoot().dataset.id;
const getControls = () => getRoot().querySelectorAll("input, textarea, select");
const pendingValues = new Map(); // by control: a value that has been sent and is not yet in the table on screen
let activeControl = null; // the control that is being typed in
let failureCount = 0;
let queue = Promise.resolve();
let pendingCount = 0;

// Runs `task` after all earlier ones, so that each edit applies to the table that the previous one produced.
function enqueue(task) {
  document.documentElement.classList.toggle("busy", ++pendingCount > 0);
  queue = queue
    .then(task)
    .catch(() => {
      failureCount++;
      say("The server did not answer, so that change was not saved. Make it again.", 8000);
    })
    .finally(() => document.documentElement.classList.toggle("busy", --pendingCount > 0));
  return queue;
}

// A morph changes attributes only, and a control that has been edited no longer follows its attributes.
function resetControls() {
  for (const control of getControls()) {
    const savedValue = control.options ? control.querySelector("[selected]")?.value : control.defaultValue;
    const value = pendingValues.get(control) ?? savedValue ?? control.options[0]?.value;
    if (control !== activeControl && control.value !== value) control.value = value;
  }
}

async function showPage(url, addsHistoryEntry = true) {
  const response = await patiently(url);
  if (!response.ok) return location.assign(url);
  const text = await response.text();
  await waitForRowDrag();
  await htmx.swap({ target: getRoot(), sourceElement: getRoot(), text, select: "#dataset", swap: "outerMorph" });
  if (addsHistoryEntry) history.pushState(null, "", url);
  resetControls();
}

function buildQuery(changes = {}) {
  const parameters = new URLSearchParams(location.search);
  for (const [name, value] of Object.entries(changes)) if (value !== undefined) parameters.set(name, value);
  return parameters.size ? `?${parameters}` : "";
}

const undo = () =>
  enqueue(async () => {
    const link = document.getElementById("undo");
    if (!link) return;
    say("");
    await patiently(`${getDatasetId()}/undo`, { method: "POST" });
    await showPage(link.pathname + location.search);
  });

// Resolves to true if the change was saved, false if it was refused, and undefined if the server did not answer.
// Row indices and column names in `body` refer to the table `displayedId`; the server maps them to the current one.
const sendChange = (endpoint, body, { view, displayedId = getDatasetId() } = {}) =>
  enqueue(async () => {
    const url = await post(`${getDatasetId()}/${endpoint}?displayed=${displayedId}`, body, undo);
    if (url) await showPage(url + buildQuery(view));
    else failureCount++;
    return Boolean(url);
  });

addEventListener("input", ({ target }) => (activeControl = target.closest("[data-edit]") ? target : null));
addEventListener("focusout", () => (activeControl = null));

addEventListener("change", async ({ target }) => {
  const section = target.closest("[data-edit], [data-reading], [data-view]");
  if (!section) return;
  const { edit, view, warning } = section.dataset;
  const enteredValue = target.value;
  activeControl = null;
  const value = target.name === "order" ? enteredValue.split("\n").filter((line) => line.trim()) : enteredValue;
  const field = target.dataset.cell ? { cells: { [target.dataset.cell]: value } } : { [target.name]: value };
  if (view !== undefined) return enqueue(() => showPage(location.pathname + buildQuery(field)));
  pendingValues.set(target, enteredValue);
  const isSaved = await (edit ? sendChange("edit", { ...JSON.parse(edit), ...field }) : sendChange("reading", field));
  if (isSaved && warning) say(warning, 8000);
  if (pendingValues.get(target) === enteredValue) pendingValues.delete(target);
  // Refused text stays for correction, marked as invalid, until the next change.
  if (isSaved === false && !target.options) target.setAttribute("aria-invalid", "true");
  else resetControls();
});

// A link leaves only after pending changes are saved, and then points at the table that they produced.
async function followLink(link) {
  const [url, displayedId, previousFailureCount] = [link.href, getDatasetId(), failureCount];
  await queue;
  if (failureCount === previousFailureCount) location.assign(url.replace(displayedId, getDatasetId()));
}

addEventListener("click", (event) => {
  const control = event.target.closest("button[data-edit], a[href]");
  if (!control || event.ctrlKey || event.metaKey || event.shiftKey) return;
  activeControl?.blur(); // fires `change`
  const isPageLink = "stay" in control.dataset;
  if (control.href && !isPageLink && control.id !== "undo" && !pendingCount) return;
  event.preventDefault();
  if (isPageLink) {
    const query = control.search;
    enqueue(() => showPage(location.pathname + query));
    return;
  }
  if (event.detail > 1) return; // the second click of a double click may land on a control that has moved there
  if (control.id === "undo") undo();
  else if (control.href) followLink(control);
  else sendChange("edit", JSON.parse(control.dataset.edit), { view: { offset: control.dataset.offset } });
});

// Delete also waits, so that its confirmation counts the version that is being saved.
addEventListener("submit", async (event) => {
  activeControl?.blur();
  if (!pendingCount) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  await queue;
  setTimeout(() => event.target.requestSubmit());
}, { capture: true });

addEventListener("popstate", () => {
  const url = location.href;
  activeControl = null;
  pendingValues.clear();
  enqueue(() => showPage(url, false));
});
addEventListener("pageshow", ({ persisted }) => persisted && resetControls());
addEventListener("beforeunload", (event) => (pendingValues.size || activeControl) && event.preventDefault());

onRowDragged(
  (edit, displayedId) => sendChange("edit", edit, { displayedId }),
  async (row) => {
    const findCell = () => document.querySelector(`tr[data-key="row-${row}"] input`);
    if (!findCell()) await enqueue(() => showPage(location.pathname + buildQuery({ offset: row })));
    findCell()?.focus();
  },
  undefined,
  getDatasetId,
);

replayEarlyInput(getControls());
