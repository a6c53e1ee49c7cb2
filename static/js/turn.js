// Answering a question by form or by pointing, and remembering the place in this browser. The server does the marking.
import { cellsAt } from "./rows.js";
import { say } from "./screen.js";
import { currentUrl, jump, step } from "./steps.js";
import { readSession, writeSession } from "./storage.js";

const form = () => document.querySelector("form.answer");

function send(submitter, more = "") {
  jump(`${form().getAttribute("action")}?${new URLSearchParams(new FormData(form(), submitter))}${more}`);
}

addEventListener("submit", (event) => {
  if (event.target !== form()) return;
  event.preventDefault();
  send(event.submitter);
});

addEventListener("click", (event) => {
  if (!form() || !event.target.closest("#stage")) return;
  const under = document.elementsFromPoint(event.clientX, event.clientY).map((element) => element.closest("#stage [data-key]"));
  const keys = under.flatMap((mark) => mark?.dataset.key.split(" ") ?? []);
  const option = keys.map((key) => form().querySelector(`[data-key="${CSS.escape(key)}"]`)).find(Boolean);
  if (option) return send(option);
  const plane = document.querySelector("#stage [data-columns]");
  const inputs = [...form().querySelectorAll("[data-column]")];
  const cells = plane ? cellsAt(plane, event) : {};
  if (!inputs.length || !inputs.every((input) => input.dataset.column in cells)) return;
  for (const input of inputs) input.value = cells[input.dataset.column];
  send(null, "&placed=1");
});

// The second click of a double click on Next would land on the next question's Show me, and forfeit it.
addEventListener("click", (event) => {
  if (event.detail < 2 || !form() || !event.target.closest("#next")) return;
  event.preventDefault();
  event.stopPropagation();
}, { capture: true });

addEventListener("step-shown", () => {
  const { start } = step()?.dataset ?? {};
  if (!start) return;
  writeSession(start, currentUrl());
  const isChoosing = document.activeElement.closest("#settings, .answer");
  if (!isChoosing && matchMedia("(hover: hover)").matches) (form()?.querySelector("input:not([type=hidden])") ?? form())?.focus();
});

const left = step()?.dataset.start === step()?.dataset.url && readSession(currentUrl());
if (left && left !== currentUrl()) {
  jump(left);
  say("Carrying on where you left off.");
}
