// "Your tables": dates in the reader's time zone, and taking over the tables that were edited in a frame.
import { patiently } from "./network.js";

for (const time of document.querySelectorAll("time")) {
  time.textContent = new Date(time.dateTime).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
}

const token = new URLSearchParams(location.hash.slice(1)).get("claim");
if (token) {
  const headers = { "Content-Type": "application/json" };
  await patiently(`${location.pathname}/claim`, { method: "POST", headers, body: JSON.stringify({ token }) });
  location.replace(location.pathname);
}
