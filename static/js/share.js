// The Share menu: copying a link, and downloading an export with its progress shown.
import { patiently } from "./network.js";
import { say } from "./screen.js";
import { currentUrl, waitForActions } from "./steps.js";

const menu = () => document.getElementById("share");

export async function share() {
  if (menu().matches(":popover-open")) return menu().hidePopover();
  await waitForActions();
  menu().innerHTML = await (await patiently(`${menu().dataset.url}?${new URLSearchParams({ link: currentUrl() })}`)).text();
  menu().showPopover();
  menu().querySelector("button").focus();
}

addEventListener("click", async ({ target }) => {
  const field = document.getElementById(target.dataset?.copies);
  if (!field) return;
  field.select();
  // The clipboard is closed to plain-HTTP pages on another machine.
  const copied = await navigator.clipboard?.writeText(field.value).then(() => true, () => false);
  say(copied ? "Copied. It opens on this very step." : "It is selected: press Ctrl+C to copy it.");
});

async function answered(url) {
  const response = await patiently(url, { headers: { Accept: "application/json" } });
  if (!response.ok) throw new Error((await response.json()).detail);
  return response;
}

addEventListener("submit", async (event) => {
  const [form, { submitter }] = [event.target, event];
  if (form.id !== "export" || submitter.formTarget) return;
  event.preventDefault();
  const url = `${form.getAttribute("action")}?${new URLSearchParams(new FormData(form, submitter))}`;
  const bar = Object.assign(form.querySelector("progress"), { hidden: false, value: 0, max: 1 });
  try {
    // Each picture is drawn by a request of its own, and the last request only puts them together.
    for (let frame = 0; "long" in submitter.dataset && frame < bar.max; bar.value = ++frame) {
      bar.max = (await (await answered(`${url}&frame=${frame}`)).json()).frames;
    }
    const response = await answered(url);
    const download = response.headers.get("Content-Disposition").match(/filename="(.+)"/)[1];
    const href = URL.createObjectURL(await response.blob());
    Object.assign(document.createElement("a"), { href, download }).click();
    URL.revokeObjectURL(href);
  } catch (error) {
    form.querySelector("[role=alert]").textContent = error.message;
  }
  bar.hidden = true;
});
