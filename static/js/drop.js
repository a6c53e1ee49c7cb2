// A file dropped anywhere on the page, or chosen, goes through the page's upload form.
import { patiently } from "./network.js";

const page = document.documentElement;
const form = () => document.getElementById("upload");
const carriesFile = (event) => form() && event.dataTransfer.types.includes("Files");

async function send() {
  page.classList.add("uploading");
  const options = { method: "POST", headers: { Accept: "application/json" }, body: new FormData(form()) };
  const response = await patiently(form().getAttribute("action"), options).catch(() => null);
  if (response?.ok) location.assign((await response.json()).url);
  else form().submit(); // the page that answers says what is wrong, and offers other ways to read the file
}

addEventListener("dragover", (event) => {
  if (!carriesFile(event)) return;
  event.preventDefault();
  page.classList.add("dropping");
});
addEventListener("dragleave", (event) => event.relatedTarget || page.classList.remove("dropping"));
addEventListener("drop", (event) => {
  if (!carriesFile(event)) return;
  event.preventDefault();
  page.classList.remove("dropping");
  const first = new DataTransfer();
  first.items.add(event.dataTransfer.files[0]);
  form().elements.file.files = first.files;
  send();
});
addEventListener("change", ({ target }) => target.files?.length && send());
addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});
addEventListener("pageshow", () => page.classList.remove("uploading"));
