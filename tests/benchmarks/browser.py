"""In Chromium: from key press to updated page, the first figure, and the first page's weight."""

import statistics

from playwright.sync_api import sync_playwright

from tests.benchmarks.engine import CASES
from tests.benchmarks.measuring import SIZES, Result, as_csv, generated, site, uploaded
from tests.benchmarks.worlds import WORLDS
from tests.browser.driving import launch, settled

PRESSES = """async () => {
    const times = [];
    for (let press = 0; press < 8 && document.querySelector("#next[href]"); press++) {
        await new Promise((wake) => setTimeout(wake, 450));
        const changed = new Promise((done) => {
            new MutationObserver(done).observe(document.getElementById("step"), { attributeFilter: ["data-step"] });
        });
        const start = performance.now();
        document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowRight", bubbles: true }));
        await changed;
        times.push(performance.now() - start);
    }
    return times;
}"""
FIRST_VISIT = """async () => {
    while (!performance.getEntriesByName("first-contentful-paint").length) await new Promise(requestAnimationFrame);
    const loads = [...performance.getEntriesByType("navigation"), ...performance.getEntriesByType("resource")];
    const kilobytes = (wanted) => loads.filter(wanted).reduce((sum, load) => sum + load.encodedBodySize / 1000, 0);
    return {
        paint: performance.getEntriesByName("first-contentful-paint")[0].startTime,
        fonts: kilobytes((load) => load.name.endsWith(".woff2")),
        page: kilobytes((load) => !load.name.endsWith(".woff2") && load.initiatorType !== "fetch"),
    };
}"""


def measure(seed):
    with site() as (server, client), sync_playwright() as playwright:
        browser = launch(playwright)
        large = {sites: uploaded(client, as_csv(*generated(seed, SIZES[-1]), sites)) for sites in (False, True)}

        def opened(url, latency=0):
            page = browser.new_page(viewport={"width": 1280, "height": 720})
            network = page.context.new_cdp_session(page)
            network.send("Network.enable")
            speeds = {"downloadThroughput": -1, "uploadThroughput": -1}
            network.send("Network.emulateNetworkConditions", {"offline": False, "latency": latency, **speeds})
            page.wait_for_timeout(300)  # a new browser window is busy for a moment
            page.goto(server.address + url)
            settled(page)
            return page

        def evaluated(script, url, latency=0):
            page = opened(url, latency)
            result = page.evaluate(script)
            page.close()
            return result

        visits = [evaluated(FIRST_VISIT, "/explore/k-means?step=5.14") for _ in range(5)]
        yield Result("First figure on screen", statistics.median(visit["paint"] for visit in visits), " ms", 140)
        yield Result("First page with scripts and styles, compressed", visits[0]["page"], " kB", 55)
        yield Result("Its fonts", visits[0]["fonts"], " kB", 120)
        runs = [(name, "lecture table", "", 5) for name in [*CASES, *dict(WORLDS)]]
        runs += [
            (name, f"{SIZES[-1]:,} rows", f"&dataset={large[case.has_sites]}", 100)
            for name, case in CASES.items()
            if case.most_rows == SIZES[-1]
        ]
        for name, size, dataset, target in runs:
            times = evaluated(PRESSES, f"/explore/{name}?step=2&detail=1{dataset}", latency=100)
            yield Result(f"Key press to page, 100 ms latency: {name}, {size}", statistics.median(times), " ms", target)
