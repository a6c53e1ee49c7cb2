// A request that waits out a busy server or a dropped connection, with a quiet notice meanwhile.
import { frameToken } from "./frame.js";
import { say } from "./screen.js";

const sleep = (seconds) => new Promise((wake) => setTimeout(wake, seconds * 1000));

// What changes something is sent again only if the server has said that it did nothing.
export async function patiently(url, options = {}) {
  const headers = { ...options.headers, ...(frameToken && { "X-Frame-Token": frameToken }) };
  for (let tries = 0; ; tries++) {
    const response = await fetch(url, { ...options, headers }).catch((error) => {
      if (options.body) throw error;
    });
    const isGone = !response || (!options.body && [502, 504].includes(response.status));
    if (!isGone && ![429, 503].includes(response.status)) {
      if (tries) say("");
      return response;
    }
    const wait = Number(response?.headers.get("Retry-After")) || Math.min(0.5 * 2 ** tries, 4);
    say(isGone ? "The connection has dropped. Trying again…" : "The server is busy. Trying again…", (wait + 2) * 1000);
    await sleep(wait);
  }
}
