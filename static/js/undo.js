// Edits in the player: each says what it did, and Undo returns to the earlier run without leaving the step.
import { patiently } from "./network.js";
import { offerUndo, withdrawUndo } from "./screen.js";
import { buildUrl, currentUrl, enqueueAction, getDataset, parseParameters, showRun } from "./steps.js";

const urlsBeforeEdit = new Map(); // by the URL that the edit led to
let urlBeforeLastEdit;

// Shows the run of `url` at the step on screen, or the nearest one that it has.
async function restoreRun(url) {
  const undoUrl = document.getElementById("undo")?.dataset.undo;
  if (undoUrl && getDataset(url) !== getDataset(currentUrl())) await patiently(undoUrl, { method: "POST" }); // for "Your tables"
  // An edit may have had to move the step. Unless the person has stepped since, Undo moves it back.
  const source = parseParameters(urlsBeforeEdit.get(currentUrl()) ?? currentUrl());
  await showRun(buildUrl((parameters) => {
    for (const name of ["step", "detail", "present"]) {
      if (source.has(name)) parameters.set(name, source.get(name));
      else parameters.delete(name);
    }
    parameters.set("seek", "nearest");
  }, url));
}

// `makeEdit` runs once the earlier actions are done. It returns { url, message }, or no url if it changed nothing.
export function applyEdit(makeEdit) {
  return enqueueAction(async () => {
    const urlBefore = currentUrl();
    const { url, message } = await makeEdit();
    if (!url) return;
    await showRun(url);
    if (currentUrl() === urlBefore) return;
    urlsBeforeEdit.set(currentUrl(), urlBefore);
    if (!message) return;
    urlBeforeLastEdit = urlBefore;
    offerUndo(message, () => enqueueAction(() => restoreRun(urlBeforeLastEdit)));
  });
}

export const editParameters = (edit, message) => applyEdit(() => ({ url: buildUrl(edit), message }));

// The header's Undo link names the table's previous version.
export function undoTableEdit(_, { detail: clickCount }) {
  if (clickCount > 1) return;
  enqueueAction(() => {
    const link = document.getElementById("undo");
    return link && restoreRun(buildUrl((parameters) => parameters.set("dataset", getDataset(link.href))));
  });
}

// After any other change, the offered Undo would revert that change too.
addEventListener("run-shown", withdrawUndo);
