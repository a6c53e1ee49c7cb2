// A changed control makes a new run: its one parameter is set, and those that depended on it are dropped.
import { replayEarlyInput } from "./controls.js";
import { say } from "./screen.js";
import { changeRun } from "./steps.js";

const form = () => document.getElementById("settings");

let usedPointer = false;
addEventListener("pointerdown", () => (usedPointer = true));
addEventListener("keydown", () => (usedPointer = false));

const getControls = () => form()?.querySelectorAll("[data-resets]") ?? [];
const isSetting = (element) => Boolean(form()) && element?.form === form();
// What the server has not seen yet, which no response to an earlier change may overwrite.
const pendingValues = new Map(); // by control name
let typingControl;

// A morph changes attributes, which a control that has been touched no longer follows.
function syncControls() {
  for (const control of getControls()) {
    const values = pendingValues.get(control.name);
    if (control.type === "checkbox") control.checked = values?.includes(control.value) ?? control.defaultChecked;
    else if (control.options) for (const option of control.options) option.selected = values?.includes(option.value) ?? option.defaultSelected;
    else if (control !== typingControl) control.value = values?.[0] ?? control.defaultValue;
  }
}
addEventListener("run-shown", syncControls);
addEventListener("input", ({ target }) => (typingControl = target));
addEventListener("focusout", () => (typingControl = undefined));

addEventListener("change", async ({ target }) => {
  if (!isSetting(target)) return;
  if (target === typingControl) typingControl = undefined;
  const { name, dataset } = target;
  const values = new FormData(form()).getAll(name);
  if (target.type === "checkbox" && !values.length) {
    target.checked = true; // a link with no values would select the defaults
    return say(`${target.closest("fieldset").querySelector("legend").textContent}: at least one must stay selected.`);
  }
  pendingValues.set(name, values);
  if (target.matches("select") && usedPointer) target.blur();
  const resets = (key) => dataset.resets.split(" ").some((reset) => reset === key || (reset.endsWith(".*") && key.startsWith(reset.slice(0, -1))));
  await changeRun((parameters) => {
    for (const key of [...parameters.keys()]) if (key === name || resets(key)) parameters.delete(key);
    for (const value of values) parameters.append(name, value);
    if (dataset.opens) parameters.set("step", dataset.opens);
  });
  if (pendingValues.get(name) === values) pendingValues.delete(name);
  syncControls();
});

// Blurring a field fires its change, and hands the arrow keys back to the player.
const letGo = () => isSetting(document.activeElement) && document.activeElement.blur();
addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing || !isSetting(event.target) || !event.target.matches("input")) return;
  event.preventDefault();
  letGo();
});
addEventListener("submit", (event) => event.target === form() && event.preventDefault());
addEventListener("popstate", letGo);
addEventListener("pointerdown", ({ target }) => target.closest("#step") && letGo());

replayEarlyInput(getControls());
