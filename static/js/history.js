// Writes to the session history, within WebKit's limit of 100 writes in 10 s.
// After BURST_WRITES in that window, writes are merged into at most two per THROTTLE_MILLISECONDS.
const WINDOW_MILLISECONDS = 10_000;
const BURST_WRITES = 40;
const THROTTLE_MILLISECONDS = 500;
let writeTimes = [];
let pendingUrls = {};
let flushTimer;

function flushWrites() {
  for (const method of ["replaceState", "pushState"]) {
    const url = pendingUrls[method];
    if (!url || new URL(url, location).href === location.href) continue;
    history[method](null, "", url);
    writeTimes.push(performance.now());
  }
  cancelWrites();
}

function cancelWrites() {
  clearTimeout(flushTimer);
  [pendingUrls, flushTimer] = [{}, undefined];
}

function scheduleWrite(method, url) {
  pendingUrls[method] = url;
  writeTimes = writeTimes.filter((time) => performance.now() - time < WINDOW_MILLISECONDS);
  if (writeTimes.length < BURST_WRITES) flushWrites();
  else flushTimer ??= setTimeout(flushWrites, THROTTLE_MILLISECONDS);
}

export const pushUrl = (url) => scheduleWrite("pushState", url);
export const replaceUrl = (url) => scheduleWrite(pendingUrls.pushState ? "pushState" : "replaceState", url);

addEventListener("popstate", cancelWrites);
