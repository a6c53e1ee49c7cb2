"""Touch input and network conditions for Chromium."""

from contextlib import contextmanager

from tests.browser.driving import settled

PHONE = {"size": (390, 844), "has_touch": True, "is_mobile": True}


def get_center(locator):
    """Scroll `locator` to the middle of the viewport, and return its center in viewport pixels."""
    settled(locator.page)
    locator.evaluate("(element) => element.scrollIntoView({block: 'center'})")
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def swipe(locator, dx, dy, hold=False):
    """Swipe by (dx, dy) from the center of `locator`, after a long press if `hold`. Return the change in scrollY."""
    page, (x, y) = locator.page, get_center(locator)
    session, scroll_before = page.context.new_cdp_session(page), page.evaluate("scrollY")

    def dispatch(kind, *points):
        return session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": list(points)})

    dispatch("touchStart", {"x": x, "y": y})
    if hold:
        page.locator("html.dragging").wait_for()
    for share in (0.25, 0.5, 0.75, 1):
        dispatch("touchMove", {"x": x + dx * share, "y": y + dy * share})
    dispatch("touchEnd")
    settled(page)
    return page.evaluate("scrollY") - scroll_before


def set_latency(page, milliseconds):
    session = page.context.new_cdp_session(page)
    session.send("Network.enable")
    conditions = {"offline": False, "latency": milliseconds, "downloadThroughput": -1, "uploadThroughput": -1}
    session.send("Network.emulateNetworkConditions", conditions)


@contextmanager
def hold_requests(page, pattern):
    """Hold requests that match `pattern` until the block ends. Yield their routes, to pop and continue early."""
    routes, is_holding = [], True
    page.route(pattern, lambda route: routes.append(route) if is_holding else route.continue_())
    yield routes
    is_holding = False
    for route in routes:
        route.continue_()
