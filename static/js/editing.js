// Editing the table from the player: drag a row's dot, or open a row to type in it. The run is made again at once.
import { recordFrameEdit } from "./frame.js";
import { patiently } from "./network.js";
import { onRowDragged, rowOf, sendEdit } from "./rows.js";
import { currentUrl, step } from "./steps.js";
import { applyEdit } from "./undo.js";

const editor = () => document.getElementById("row-editor");
const beside = (path, url) => url.replace("?", `/${path}?`);

// Row indices count the rows of the run at `displayedUrl`. The server finds the same row in the current table.
// Resolves to whether the edit was made.
async function submitEdit(edit, displayedUrl) {
  let answer = {};
  await applyEdit(async () => {
    answer = await sendEdit(`${beside("edit", currentUrl())}&${new URLSearchParams({ displayed: displayedUrl })}`, edit);
    if (answer.url) recordFrameEdit();
    return answer;
  });
  return Boolean(answer.url);
}

let openCount = 0;
async function openRow(row, displayedUrl = currentUrl()) {
  const openIndex = ++openCount;
  const response = await patiently(beside(`rows/${row}`, displayedUrl));
  const text = await response.text();
  if (!response.ok || openIndex !== openCount) return;
  editor().innerHTML = text;
  editor().querySelector("form").dataset.displayedUrl = displayedUrl;
  editor().showPopover();
  editor().querySelector("input").focus();
}

const isEditable = () => ["watch", "predict", "evaluate"].includes(step()?.dataset.mode);
onRowDragged(submitEdit, openRow, isEditable, currentUrl);

const tableRow = ({ target }) => (isEditable() && target.closest?.("#stage g[tabindex]:not([role=button])") ? rowOf(target) : NaN);
addEventListener("click", (event) => tableRow(event) >= 0 && openRow(tableRow(event)));
addEventListener("keydown", (event) => event.key === "Enter" && tableRow(event) >= 0 && openRow(tableRow(event)));

addEventListener("submit", async (event) => {
  const form = event.target;
  if (!form.dataset.row) return;
  event.preventDefault();
  const action = event.submitter.value;
  const inputs = [...form.querySelectorAll("[data-cell]")].filter((input) => action === "add-row" || input.value !== input.defaultValue);
  const cells = Object.fromEntries(inputs.map((input) => [input.dataset.cell, input.value]));
  const row = Number(form.dataset.row);
  const edit = { action, ...(action !== "add-row" && { row }), ...(action !== "delete-row" && { cells }) };
  const fieldset = form.querySelector("fieldset");
  fieldset.disabled = true; // until the server answers, so that the edit is sent once
  if (!(await submitEdit(edit, form.dataset.displayedUrl))) fieldset.disabled = false;
  else if (form.isConnected) editor().hidePopover();
});
