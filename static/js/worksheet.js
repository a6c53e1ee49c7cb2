// The form that orders a paper. Its seeds decide the paper, so its values outlast a reload of this tab.
import { readSession, writeSession } from "./storage.js";

const form = document.querySelector("form.order");
const { exam, exam_seed: examSeed, suggested_exam_seed: suggestedSeed, seed } = form.elements;
const fields = [...form.querySelectorAll("input, select, textarea")];
const storageKey = location.pathname + location.search;
const getKey = (field) => (field.type === "checkbox" ? `${field.name}=${field.value}` : field.name);
const getProperty = (field) => (field.type === "checkbox" ? "checked" : "value");

// The checkbox is ticked exactly when there is an exam seed. Unticking keeps the seed for the next tick.
function update({ target } = {}) {
  if (target === exam) {
    suggestedSeed.value = examSeed.value.trim() || suggestedSeed.value;
    examSeed.value = exam.checked ? suggestedSeed.value : "";
  }
  exam.checked = Boolean(examSeed.value.trim());
  seed.disabled = exam.checked;
  writeSession(storageKey, JSON.stringify(Object.fromEntries(fields.map((field) => [getKey(field), field[getProperty(field)]]))));
}

const saved = JSON.parse(readSession(storageKey)) ?? {};
for (const field of fields) field[getProperty(field)] = saved[getKey(field)] ?? field[getProperty(field)];
form.addEventListener("input", update);
update();
