import json
import shutil
import time

import pytest

sync_api = pytest.importorskip("playwright.sync_api")
expect = sync_api.expect

PATIENCE = 120  # seconds; only a failing test waits that long
ACCENT, WARNING = [0x35, 0x58, 0xE6], [0x8A, 0x5A, 0x00]
HAS_COLOUR = """([colour, area]) => {
  const { data } = document.getElementById("ink").getContext("2d").getImageData(...area);
  return data.some((_, i) => i % 4 === 0 && colour.every((value, channel) => data[i + channel] === value));
}"""
# Lets a test cut the connection and keep it cut.
CUTTABLE = """
window.WebSocket = class extends WebSocket {
  constructor(url) { super(window.cut ? url + "/nowhere" : url); window.socket = this; }
}"""


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_api.sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu", "--disable-quic"])


class Pad:
    def __init__(self, page):
        self.page, self.edits, self.requests, self.errors = page, [], [], []
        self.input = page.context.new_cdp_session(page)
        self.source = page.locator("#source")
        page.on("websocket", lambda socket: socket.on("framesent", lambda sent: self.edits.append(json.loads(sent))))
        page.on("request", lambda request: self.requests.append(request.url))
        page.on("pageerror", lambda error: self.errors.append(error))

    def open(self, url):
        self.page.goto(url)
        expect(self.page.locator("#invitation")).to_contain_text("Write a formula")
        self.corner = self.page.locator("#wet").bounding_box()
        return self

    def at(self, point):
        return {"x": self.corner["x"] + point[0], "y": self.corner["y"] + point[1]}

    def draw(self, *strokes, pointer="mouse"):
        for points in strokes:
            kinds = ["mousePressed", *["mouseMoved"] * (len(points) - 1), "mouseReleased"]
            for kind, point in zip(kinds, [*points, points[-1]], strict=True):
                state = {"button": "left", "buttons": int(kind != "mouseReleased"), "force": 0.75, "clickCount": 1}
                self.input.send(
                    "Input.dispatchMouseEvent", {"type": kind, "pointerType": pointer} | state | self.at(point)
                )

    def touch(self, kind, *points, radius=5):
        fingers = [self.at(point) | {"id": i, "radiusX": radius, "radiusY": radius} for i, point in enumerate(points)]
        self.input.send("Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": fingers})

    def swipe(self, points, **contact):
        for position, point in enumerate(points):
            self.touch("Move" if position else "Start", point, **contact)
        self.touch("End")

    def press(self, name):
        self.page.get_by_role("button", name=name).first.click()

    def shows(self, text):
        expect(self.source).to_have_value(text)

    def paints(self, colour, *area):
        self.until(lambda: self.page.evaluate(HAS_COLOUR, [colour, area]))

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline
            self.page.wait_for_timeout(50)

    def sends(self, count):
        """The points of all the strokes that were sent, once there are so many."""
        self.until(lambda: sum(len(edit["add"]) for edit in self.edits) >= count)
        return [stroke["points"] for edit in self.edits for stroke in edit["add"]]


@pytest.fixture
def tab(browser):
    with browser.new_context(
        viewport={"width": 400, "height": 640}, has_touch=True, permissions=["clipboard-read"]
    ) as context:
        context.set_default_timeout(PATIENCE * 1000)
        context.add_init_script(CUTTABLE)
        tab = Pad(context.new_page())
        yield tab
        assert not tab.errors


def test_write_correct_undo_and_copy(tab, server, ink):
    pad = tab.open(server.url)
    pad.draw(*ink.strokes)
    pad.sends(5)
    pad.shows("7+4")
    expect(pad.page.locator("#reading math mn")).to_have_text(["7", "4"])

    pad.press("Correct")
    pad.draw(ink.strokes[0][:1])
    rival = pad.page.locator("#choices button").nth(1)
    label = rival.get_attribute("title")
    rival.click()
    expect(pad.page.locator("#chooser")).to_be_hidden()
    expect(pad.source).not_to_have_value("7+4")
    assert pad.edits[-1]["pins"] == [{"strokes": [0], "label": label}] and label in pad.source.input_value()
    pad.press("Undo")
    pad.shows("7+4")

    pad.press("Erase")
    pad.draw([(50, 140), (110, 140)])
    pad.shows("+4")
    pad.page.keyboard.press("Control+z")
    pad.page.select_option("#format", "typst")
    pad.shows("7 + 4")
    pad.press("Copy")
    assert pad.page.evaluate("navigator.clipboard.readText()") == "7 + 4"

    pad.press("Text")
    expect(pad.page.locator("#reading p")).to_be_visible()
    pad.press("Clear")
    pad.shows("")
    assert all(url.startswith(server.url) for url in pad.requests)


def test_ink_outlives_a_scribble_a_dropped_connection_and_a_reload(tab, open_server, ink):
    pad = tab.open(f"{open_server.url}/?token={open_server.token}")
    assert "token" not in pad.page.url
    pad.draw(*ink.strokes[:3])
    pad.shows("7+")
    pad.page.evaluate("window.cut = true; socket.close()")
    expect(pad.page.locator("#status")).to_contain_text("Reconnecting")
    pad.draw(*ink.strokes[3:], ink.scribble, *ink.strokes[3:])  # a scribble erases, whatever follows it
    pad.page.evaluate("window.cut = false")
    pad.sends(3 + 3 + 5)
    pad.shows("7+4")
    expect(pad.page.locator("#status")).to_be_hidden()

    pad.draw(ink.scribble)
    pad.shows("7+")
    pad.press("Undo")
    pad.shows("7+4")
    pad.page.reload()
    pad.shows("7+4")


def test_a_finger_writes_until_a_pen_does_and_a_palm_never(tab, server, ink):
    pad = tab.open(server.url)
    smear = [(250, 200), (280, 230), (300, 240)]
    pad.swipe(smear, radius=70)
    pad.swipe(ink.strokes[0])
    pad.touch("Start", smear[0])  # the hand lands first
    pad.draw(*ink.strokes[1:3], pointer="pen")
    pad.touch("End")
    pad.swipe(smear)
    pad.draw(*ink.strokes[3:], pointer="pen")
    pad.shows("7+4")
    by_finger, *by_pen = pad.sends(5)
    assert {len(point) for point in by_finger} == {3}
    assert [[(*point[:2], point[3]) for point in points] for points in by_pen] == [
        [(x, y, 0.75) for x, y in points] for points in ink.strokes[1:]
    ]


def test_two_fingers_move_the_page_and_every_coalesced_point_counts(tab, server):
    pad = tab.open(server.url)
    pad.touch("Start", (100, 100), (200, 100))
    pad.touch("Move", (100, 150), (200, 150))
    pad.touch("End")
    pad.page.evaluate(
        "PointerEvent.prototype.getCoalescedEvents = function () { return [this, this, this]; }; undefined"
    )
    pad.draw([(150, 150), (150, 200)])
    (points,) = pad.sends(1)
    assert [round(point[1]) for point in points] == [100, 150, 150, 150]


def test_outlines_words_and_problems_are_drawn_and_labels_stay_text(tab, server):
    markup = "<img src=x>"
    outline = [{"points": [[0, 50], [99, 50]]}]
    symbol = {"text": markup, "strokes": [0], "box": [100, 150, 390, 200], "choices": [markup], "outline": outline}
    texts = {"text": markup, "export": markup, "lines": [markup], "alternatives": [markup]}
    extras = {"mathml": {}, "packages": {markup: markup}, "formats": {}, "scratched": []}
    answer = json.dumps(texts | extras | {"symbols": [symbol], "problems": [{"text": markup, "stroke": 0}]})
    tab.page.route_web_socket("**/live", lambda socket: socket.on_message(lambda edit: socket.send(answer)))
    pad = tab.open(server.url)
    pad.draw([(10, 90), (200, 90)])
    pad.paints(ACCENT, 40, 45, 20, 10)
    pad.paints(WARNING, 200, 70, 20, 20)
    pad.paints(ACCENT, 100, 150, 290, 50)
    pad.press("Correct")
    pad.draw([(50, 90)])
    for shown in ("#problems", "#reading small", "#choices small"):
        expect(pad.page.locator(shown)).to_have_text(markup)
    assert pad.page.locator(":is(aside, main) img").count() == 0


def test_a_symbol_is_offered_with_its_command_and_package(tab, server, ink):
    pad = tab.open(server.url)
    pad.press("Symbol")
    pad.draw(ink.strokes[0])
    expect(pad.page.locator("#copy")).to_be_enabled()
    pad.press("Correct")
    pad.draw(ink.strokes[0][:1])
    pad.page.get_by_label("Another label").fill(r"\boxtimes")
    pad.page.keyboard.press("Enter")
    expect(pad.page.locator("#reading small")).to_have_text(r"\boxtimes amssymb")
    expect(pad.page.locator("#reading math")).to_have_text("⊠")


def test_the_api_page_tries_a_request(tab, server):
    tab.page.goto(f"{server.url}/docs")
    tab.press("Send")
    expect(tab.page.locator("pre").first).to_contain_text('200 {"text": "1+1"')
    assert all(url.startswith(server.url) for url in tab.requests)
