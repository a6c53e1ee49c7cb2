// On a slow network a form can be used before its script has loaded.
function isModified(control) {
  if (control.type === "checkbox") return control.checked !== control.defaultChecked;
  if (control.options) return control.selectedIndex !== Math.max([...control.options].findIndex((option) => option.defaultSelected), 0);
  return control.value !== control.defaultValue;
}

// Fires the events that were missed. The controls need autocomplete="off", or values that the browser restored would count too.
export function replayEarlyInput(controls) {
  for (const control of [...controls].filter(isModified)) {
    const isBeingTyped = control.matches(":focus:read-write");
    control.dispatchEvent(new Event(isBeingTyped ? "input" : "change", { bubbles: true }));
  }
}
