import math
import sqlite3
from contextlib import closing

import pygame
import pytest
from pad_user import DashReader
from pygame import KMOD_CTRL, KMOD_SHIFT

import inkrec
import inkrec.domains.text
from inkrec import Ink, InkError
from inkrec_demo.pad import canvas, theme
from inkrec_demo.pad.anatomy import KINDS
from inkrec_demo.pad.recovery import Recovery

DASH, BAR = ((200, 200), (230, 200), (260, 200)), ((300, 170), (300, 200), (300, 230))
ZIGZAG = [(280 + 40 * (step % 2), 165 + 5 * step) for step in range(15)]


def finger(user, kind, position, number=0):
    width, height = user.pad.ui.screen.size
    user.send(kind, touch_id=1, finger_id=number, x=position[0] / width, y=position[1] / height)


def points(user):
    return [stroke.xy.round().tolist() for stroke in user.pad.sheet.strokes.values()]


def test_ink_is_drawn_read_and_edited_with_a_pen_alone(user):
    user.drag(*DASH)
    user.drag(*BAR)
    assert (user.text, user.colour(DASH[1])) == ("-1", theme.INK)
    assert points(user) == [list(map(list, DASH)), list(map(list, BAR))]
    assert "-1" in user.controls, "the result has a card"
    user.tap("Undo")
    assert (user.text, user.colour((300, 205))) == ("-", theme.PAPER)
    user.tap("Redo", "Clear")
    assert user.text == ""
    user.tap("Undo", "Eraser")
    user.drag((230, 180), (230, 215), (400, 215))  # crosses both between two events
    assert user.text == ""
    user.key(pygame.K_z, KMOD_CTRL)
    assert user.text == "-1"
    user.key(pygame.K_z, KMOD_CTRL | KMOD_SHIFT)
    assert user.text == ""


def test_ink_shows_while_the_pen_is_down(user):
    user.send(pygame.MOUSEBUTTONDOWN, pos=(200, 205), button=1)
    for x in range(205, 400, 5):
        user.send(pygame.MOUSEMOTION, pos=(x, 205))
    user.wait()
    assert all(pygame.Color(user.colour((x, 205))).r < 40 for x in range(201, 394))


def test_scratching_erases_and_undo_restores(user):
    user.drag(*DASH)
    user.drag(*BAR)
    user.drag(*ZIGZAG)
    assert (user.text, user.colour((282, 166))) == ("-", theme.PAPER)
    user.tap("Undo")
    assert user.text == "-1"


@pytest.mark.parametrize("finger_first", [True, False])
@pytest.mark.parametrize("flagged", [True, False])
def test_a_touch_that_is_also_a_mouse_makes_one_stroke(user, finger_first, flagged):
    kinds = [(pygame.FINGERDOWN, pygame.MOUSEBUTTONDOWN), (pygame.FINGERMOTION, pygame.MOUSEMOTION)]
    for stroke in (DASH, BAR):
        for (touch, mouse), point in zip([*kinds, (pygame.FINGERUP, pygame.MOUSEBUTTONUP)], stroke, strict=True):
            if finger_first:
                finger(user, touch, point)
            user.send(mouse, pos=point, button=1, touch=flagged)
            if not finger_first:
                finger(user, touch, point)
    assert points(user) == [list(map(list, DASH)), list(map(list, BAR))]


def test_two_fingers_zoom_and_leave_no_ink(user):
    finger(user, pygame.FINGERDOWN, (200, 300))
    finger(user, pygame.FINGERDOWN, (300, 300), 1)
    finger(user, pygame.FINGERUP, (400, 300), 1)
    finger(user, pygame.FINGERUP, (200, 300))
    assert user.pad.canvas.camera.zoom == pytest.approx(2)
    assert not points(user)


def test_ink_lands_under_the_pen_after_pan_and_zoom(user):
    user.drag(*DASH)
    user.drag((400, 400), (450, 425), button=pygame.BUTTON_MIDDLE)
    assert user.colour((280, 225)) == theme.INK
    user.tap("Zoom in", "Zoom in")
    user.drag((400, 500), (500, 500))
    assert user.colour((450, 500)) == theme.INK
    assert user.pad.sheet.strokes[1].box[2] - user.pad.sheet.strokes[1].box[0] == pytest.approx(100 / 1.25**2)


def test_a_tap_on_a_doubtful_symbol_offers_alternatives(user, monkeypatch):
    monkeypatch.setattr(canvas, "STILL_WRITING", 0)
    user.drag(*BAR)
    assert user.colour((305, 205)) == theme.DOUBT
    user.drag(BAR[1])
    user.tap("l")
    assert (user.text, user.colour((305, 205))) == ("l", theme.PINNED)
    user.drag(BAR[1], button=pygame.BUTTON_RIGHT)
    user.tap("Remove correction")
    user.drag(BAR[1])
    user.tap("Write a dot here")
    user.drag((300, 150))
    assert points(user)[1:] == [[[300, 200]], [[300, 150]]]


def test_a_lasso_groups_and_a_refused_label_loses_nothing(user):
    user.drag(*DASH)
    user.drag(*BAR)
    user.tap("Select")
    user.drag((180, 150), (330, 150), (330, 250), (180, 250))
    user.tap("Read as one symbol")
    assert user.text == "1"
    user.drag(BAR[1])
    user.tap("Something else…")
    user.type("unknown")
    assert (user.pad.sheet.failure, len(points(user))) == ("no such label", 2)
    user.tap("Undo")
    assert user.text == "1"


@pytest.mark.parametrize("own_file", [True, False])
def test_a_taught_symbol_is_read_from_then_on(open_pad, tmp_path, own_file):
    options = {"templates": tmp_path / "mine.json"} if own_file else {}
    user = open_pad(**options)
    user.drag((200, 200), (230, 260), (260, 200))
    user.drag((230, 260), button=pygame.BUTTON_RIGHT)
    user.tap("Teach this symbol…", "Shift", "V", "x", "Delete", "Teach")
    assert (tmp_path / "mine.json").exists() == own_file
    user = open_pad(**options)
    user.drag((300, 200), (330, 260), (360, 200))
    assert user.text == "VV"
    user.drag((330, 260), button=pygame.BUTTON_RIGHT)
    user.tap("Forget taught V")
    assert user.text == "11"


def test_options_reach_only_the_first_domain(open_pad):
    user = open_pad(classifier="dtw")
    seen = []
    with pytest.MonkeyPatch.context() as patch:
        for module in (inkrec.domains.math, inkrec.domains.text):
            patch.setattr(module, "open_reader", lambda options: seen.append(options.classifier) or DashReader(options))
        user.tap("Text", "Math")
    assert seen == ["network", "dtw"]


def test_switching_keeps_ink_history_and_corrections(user):
    user.drag(*DASH)
    user.drag(*BAR)
    user.pad.sheet.pin([1], "l")
    user.tap("Text")
    assert (user.pad.sheet.domain, user.text) == ("text", "-1")
    user.tap("Math")
    assert user.text == "-l"
    user.tap("Clear", "Text", "Undo")
    assert user.text == "-1"


def test_a_domain_that_fails_to_open_says_so(user, monkeypatch):
    monkeypatch.setattr(inkrec.domains.text, "open_reader", lambda options: {}["weights"])
    user.drag(*DASH)
    user.tap("Text")
    assert user.pad.notice.message == "The text domain did not open: 'weights'"
    user.drag(*BAR)
    assert (user.pad.sheet.domain, user.text) == ("math", "-1")


def test_outlines_stand_in_for_ink_until_tidy_is_off(user):
    user.drag((200, 200), (250, 240), (300, 300), (200, 300), (200, 200))
    assert user.colour((250, 200)) == theme.ACCENT
    user.tap("Tidy")
    assert (user.colour((250, 200)), user.colour((250, 300))) == (theme.PAPER, theme.INK)


def test_words_replace_their_ink_once_the_writer_pauses(user, monkeypatch):
    block = (200, 300, 200, 60)
    monkeypatch.setattr(canvas, "WORD_PAUSE", math.inf)
    user.drag((400, 300), (200, 360))
    assert user.pixels(theme.INK, block) and not user.pixels(theme.ACCENT, block)
    monkeypatch.setattr(canvas, "WORD_PAUSE", 0)
    monkeypatch.setattr(canvas, "STILL_WRITING", 0)
    user.wait()
    assert user.pixels(theme.ACCENT, block) and user.pixels(theme.DOUBT, block) and not user.pixels(theme.INK, block)
    user.drag((250, 315))  # on the yellow, but not on the ink
    assert "back" in user.controls


def test_a_problem_is_marked_where_it_lies_and_in_the_panel(user):
    user.drag((400, 300), (300, 400), (200, 500))
    badge = 150  # pixels of its disc
    assert user.pixels(theme.WARNING, (300, 375, 25, 25)) > badge
    assert user.pixels(theme.WARNING, (user.pad.canvas.view.right, 100, 40, 300)) > badge
    user.tap("Undo")
    assert not user.pixels(theme.WARNING, user.pad.canvas.view)


def test_teaching_is_offered_only_where_it_works(user):
    user.drag(*BAR)
    user.key(pygame.K_t, KMOD_CTRL)
    user.tap("Cancel", "Text")
    user.key(pygame.K_t, KMOD_CTRL)
    assert (user.pad.overlay, user.pad.notice.message) == (None, "Symbols can be taught in Math and Symbol")


def test_inspecting_shows_points_and_the_tree(user):
    user.drag(*DASH)
    user.drag(*BAR)
    user.tap("Inspect")
    assert (user.colour((200, 200)), user.colour((300, 170))) == theme.SERIES[:2], "each group has a colour"
    assert len(user.pad.panel.blocks) == 4, "a heading, the row and its two symbols"
    user.tap("Primitives")
    user.drag(*[(400 + 60 * math.cos(step / 8), 400 + 60 * math.sin(step / 8)) for step in range(51)])
    assert user.colour((300, 200)) == KINDS["line"]
    assert KINDS["ellipse"] in {user.colour((x, 400)) for x in range(330, 350)}


def test_copying(user):
    user.drag(*DASH)
    user.drag(*BAR)
    user.key(pygame.K_c, KMOD_CTRL)
    assert pygame.scrap.get_text() == "-1"
    user.tap("Copy", "Spaced")
    assert pygame.scrap.get_text() == "- 1"


def test_saving_and_opening(user, tmp_path):
    user.drag(*DASH)
    user.tap("Save", "Save")
    (file,) = tmp_path.glob("ink-*.inkml")
    user.drag(*BAR)
    user.key(pygame.K_s, KMOD_CTRL)
    assert inkrec.load(file).annotations["label"] == "-1"
    user.tap("Clear")
    user.drag(*BAR)
    user.key(pygame.K_s, KMOD_CTRL)
    user.type(file.stem)
    assert "Replace" in user.controls and len(inkrec.load(file).strokes) == 2
    user.tap("Cancel", "Open", file.name)
    assert user.text == "-1"
    user.tap("Undo")
    assert user.text == "1"


def test_dropped_files(user, tmp_path):
    inkrec.save(tmp_path / "two.jsonl", [Ink.of([[(0, 0), (0, 1e-3)]]), Ink.of([[(1e9, 5), (2e9, 5)]])])
    (tmp_path / "photo.png").write_bytes(b"\x89PNG\0\xff")
    user.send(pygame.DROPFILE, file=str(tmp_path / "two.jsonl"))
    user.wait()
    assert (user.text, user.colour(user.pad.canvas.clear_area.center)) == ("1", theme.INK)
    user.tap("Next")
    assert (user.text, user.colour(user.pad.canvas.clear_area.center)) == ("-", theme.INK)
    user.send(pygame.DROPFILE, file=str(tmp_path / "photo.png"))
    user.wait()
    assert "photo.png" in user.pad.notice.message and user.text == "-"


def test_the_page_comes_back_with_its_domain_pins_and_unfinished_stroke(open_pad):
    user = open_pad()
    user.drag(*BAR)
    user.tap("Text", "Zoom in")
    user.pad.sheet.pin(user.pad.sheet.strokes, "l")
    user.send(pygame.MOUSEBUTTONDOWN, pos=DASH[0], button=1)
    user.send(pygame.MOUSEMOTION, pos=DASH[2])
    user = open_pad()
    assert (user.pad.sheet.domain, user.text, user.colour(DASH[1])) == ("text", "l-", theme.INK)
    assert not user.pad.sheet.can_undo
    assert open_pad(domain="math").text == "1-"


def test_ink_that_a_file_replaced_can_be_found_after_closing(open_pad, tmp_path):
    inkrec.save(tmp_path / "bar.inkml", Ink.of([BAR]))
    open_pad().drag(*DASH)
    assert open_pad(file=tmp_path / "bar.inkml").text == "1"
    user = open_pad()
    user.tap("Open", "Earlier")
    user.tap(next(name for name in user.controls if name.startswith("ink-")))
    assert user.text == "-"


@pytest.mark.parametrize("name", ["x" * 5000, "no/such/folder.inkml", "ink.docx"])
def test_a_failed_save_is_shown_and_the_dialog_stays(user, name):
    user.drag(*DASH)
    user.tap("Save")
    user.type(name)
    assert user.pad.notice.colour == theme.ERROR and "Cancel" in user.controls


def test_two_pads_keep_a_page_each(tmp_path):
    with closing(Recovery(tmp_path)) as one, closing(Recovery(tmp_path)) as other:
        one.keep({1: inkrec.Stroke.of(DASH)}, {})
        other.keep({2: inkrec.Stroke.of(BAR)}, {})
    with closing(Recovery(tmp_path)) as one, closing(Recovery(tmp_path)) as other:
        assert {*one.strokes, *other.strokes} == {1, 2} and not other.problems


def test_unreadable_pages_are_reported_and_left_alone(tmp_path):
    (tmp_path / "page-1.sqlite").write_bytes(b"damaged" * 100)
    with closing(sqlite3.connect(tmp_path / "page-2.sqlite")) as newer:
        newer.execute("PRAGMA user_version = 99")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    with closing(Recovery(tmp_path)) as recovery:
        recovery.keep({1: inkrec.Stroke.of(DASH)}, {})
        assert len(recovery.problems) == 2 and "needs a newer inkrec" in str(recovery.problems)
    assert all(path.read_bytes() == content for path, content in before.items())


def test_replay_pauses_scrubs_and_turns_pages(open_pad):
    first = Ink.of([[(0, 0, 0), (50, 0, 1000)], [(80, -20, 1500), (80, 20, 2000)], [(99, 0, 3000), (150, 0, 4000)]])
    user = open_pad([first, Ink.of([BAR])], speed=2)
    user.pad.update(0.6)
    user.tap("Pause")
    user.pad.update(10)
    assert (user.pad.player.position, user.text) == (1.2, "-")
    track = user.controls["Scrubber"].rect
    user.drag(track.midleft, (track.right + 50, 0))
    assert user.text == "-1-"
    user.drag((track.left + 0.6 * track.width, track.centery))
    assert user.text == "-1"
    user.tap("Speed", "Play")
    assert user.pad.player.speed == 4
    for _ in range(5):
        user.pad.update(1.5)
    user.wait()
    assert (user.pad.document.page, user.text, user.pad.player.playing) == (1, "1", False)
    with pytest.raises(InkError, match="no ink"):
        open_pad([Ink()])
