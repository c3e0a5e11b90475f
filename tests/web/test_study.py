"""The odds calculator and the strategy explorer."""

import re

import pytest
from playwright.sync_api import expect


def test_the_odds_are_the_calculators(client):
    answer = client.post("/api/odds", json={"hands": ["AA,72o", "KK,QQ"], "board": "Kc7d2h"}).json()
    first = answer["players"][0]
    assert answer["exact"] and first["equity"] == pytest.approx(0.563067, abs=1e-6)
    assert sum(row["made"] for row in first["breakdown"]) == pytest.approx(1)


@pytest.mark.parametrize(
    ("text", "hands", "weight", "painted"),
    [
        ("", ["AA", "KK", "QQ", "A5s", "A4s"], 1, "QQ+, A5s-A4s"),
        ("TT+", ["QQ"], 0, "KK+, JJ-TT"),
        ("AhKh, 22:0.5", ["KQo"], 1, "22:0.5, AhKh, KQo"),
    ],
)
def test_a_painted_range_reads_back_as_itself(client, text, hands, weight, painted):
    answer = client.post("/api/range", json={"text": text, "hands": hands, "weight": weight}).json()
    assert answer["text"] == painted
    assert client.post("/api/range", json={"text": painted}).json() == answer


@pytest.mark.parametrize(
    ("path", "question"),
    [
        ("odds", {"hands": ["AsKs"]}),
        ("odds", {"hands": ["AsKs", "AsQd"]}),
        ("odds", {"hands": ["AA", "KK"], "board": "Zz"}),
        ("range", {"text": "AKx"}),
        ("range", {"text": "", "hands": ["AK"]}),
    ],
)
def test_a_bad_question_is_refused(client, path, question):
    assert client.post(f"/api/{path}", json=question).status_code == 400


def pick(page, *cards):
    for card in cards:
        page.get_by_role("dialog").get_by_role("button", name=card, exact=True).click()


def cell(page, hand):
    return page.locator(f'[data-hand="{hand}"]')


def centre(locator):
    box = locator.bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


def test_in_the_browser_a_range_is_painted_and_a_board_is_picked(show):
    page = show("/odds?hand=AA,72o&hand=KK&board=Kc7d", phone=True)
    page.get_by_role("button", name="The board").click()
    pick(page, "2h", "Done")
    page.get_by_role("button", name="QQ").click()
    expect(page.get_by_label("Player 2’s hand or range")).to_have_value("KK-QQ")
    expect(page.locator("output b")).to_have_text(["56.3%", "43.7%"])
    page.reload()
    expect(page.locator("output b")).to_have_text(["56.3%", "43.7%"])
    expect(page.locator(".breakdown .segments")).to_have_count(9)


def test_the_address_is_read_as_the_command_reads_it(show):
    page = show("/odds?hand=AhQs&hand=77+&board=kd7s2c")
    expect(page.locator("output b")).to_have_text(["18.4%", "81.6%"])
    expect(page.locator("#board .card")).to_have_count(3)
    expect(page.locator(".range-size")).to_have_text("36 combinations, 3.3%")  # of 48, and of 1,081
    show("/odds?hand=AsAd&board=Kd7s2c9s3h")
    expect(page.get_by_label("Player 1’s hand or range")).to_have_value("AsAd")
    expect(page.locator("output b")).to_have_text(["89.3%", "10.7%"])
    show("/odds?hand=AsAd&board=Kd7x&rules=nus")
    expect(page.locator("#board-fault")).to_contain_text("Cannot read '7x'")
    expect(page.locator("#unread")).to_contain_text("rules")
    expect(page.locator("output b")).to_have_count(0)


def test_a_mistyped_hand_is_explained_beside_its_field(show):
    page = show("/odds?hand=AA&hand=KK&hand=QQ&hand=JJ&hand=TT&hand=9s9d&board=2c3c4c5c6c", True)
    row = page.locator(".contender").nth(1)
    for typed, message in (("AKx", "Cannot read 'AKx'"), ("9s8s", "cannot be dealt")):
        row.get_by_role("textbox").fill(typed)
        expect(row.get_by_role("alert")).to_contain_text(message)
        expect(row.get_by_role("alert")).to_be_in_viewport()
    row.get_by_role("textbox").fill("KK")
    expect(page.locator("output b")).to_have_count(6)
    expect(page.locator(".fault:visible")).to_have_count(0)


def test_a_quick_drag_paints_every_cell_that_it_crosses(show):
    address = "/odds?hand=8c7c&hand=&board=2c3c4c5c6c"
    page = show(address)
    page.mouse.move(**centre(cell(page, "AKs")))
    page.mouse.down()
    page.mouse.move(**centre(cell(page, "A2s")))
    page.mouse.up()
    expect(page.get_by_label("Player 2’s hand or range")).to_have_value("A2s+")

    page = show(address, phone=True)
    cell(page, "A2o").scroll_into_view_if_needed()
    finger = page.context.new_cdp_session(page)
    points = [centre(cell(page, hand)) for hand in ("AKo", "A9o", "A2o")]
    for kind, point in zip(("touchStart", "touchMove", "touchMove"), points, strict=True):
        finger.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
    finger.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
    expect(page.get_by_label("Player 2’s hand or range")).to_have_value("A2o+")


def test_in_the_browser_a_line_is_followed_to_the_flop_and_back(site, show):
    page = show("/strategy", phone=True)
    expect(page.locator("#grid .lit")).to_have_count(169)
    for step in ("Raise to 20", "Call 10", "Choose the flop"):
        page.locator("#next").get_by_role("button", name=step).click()
    pick(page, "Kd", "7s", "2c")
    expect(page.locator("#next")).to_contain_text("Flop · pot 40")
    page.get_by_role("button", name="KK").hover()
    expect(page.locator("#hands .mix-bar")).to_have_count(3)
    mix = site.client.get("/api/strategy?history=rc/&board=Kd7s2c").json()["play"]["mix"]
    shown = page.locator(".choice.call b").inner_text()
    assert float(shown.removesuffix("%")) == pytest.approx(100 * mix["call"], abs=0.06)
    page.go_back()
    expect(page.get_by_role("button", name="Choose the flop")).to_be_visible()


RIVER = "/strategy?agent=blueprint&history=rc/crc/crc/cr&board=Kd7s2c9s3h"


def test_the_page_holds_still_under_the_pointer_and_a_click_pins_a_hand(show):
    page = show(RIVER)
    chosen = page.locator("#hands h2")
    expect(chosen).to_be_visible()
    page.evaluate("scrollTo(0, document.body.scrollHeight)")
    places = {hand: centre(cell(page, hand)) for hand in ("QJo", "KK", "T8s")}
    for hand, place in places.items():  # of twelve, three and four combinations
        page.mouse.move(**place)
        expect(chosen).to_have_text(hand)
        assert centre(cell(page, hand)) == place
    page.mouse.click(**places["KK"])
    page.mouse.move(**places["QJo"])
    expect(chosen).to_have_text("KK")
    page.get_by_role("button", name="Unpin").click()
    page.mouse.move(**places["QJo"])
    expect(chosen).to_have_text("QJo")


def test_on_a_phone_the_choices_and_the_chosen_hand_are_in_view(show):
    page = show(RIVER, phone=True)
    expect(page.locator(".readout .legend")).to_be_in_viewport(ratio=1)
    assert all(page.get_by_label(name).bounding_box()["width"] > 100 for name in ("Agent", "Rules"))
    cell(page, "AQs").tap()
    expect(page.locator("#hands h2")).to_have_text("AQs")
    expect(page.locator("#hands table")).to_be_in_viewport(ratio=1)
    assert page.evaluate("scrollY") == 0


def test_cards_keep_their_streets_when_one_is_replaced(show):
    page = show(RIVER)
    expect(page.locator("#board .card")).to_have_count(5)
    page.get_by_role("button", name="The board").click()
    pick(page, "7s")
    expect(page.get_by_role("button", name="Done")).to_be_disabled()
    pick(page, "Ah")
    expect(page).to_have_url(re.compile("board=KdAh2c9s3h"))


@pytest.mark.parametrize("phone", [False, True])
def test_strategy_has_charts_for_full_tables_and_goes_on_past_the_flop(show, phone):
    page = show("/strategy", phone)
    page.select_option("#seats", "6")
    opens = {}
    for short, name in (("UTG", "Under the gun"), ("BTN", "The button")):
        page.click(f"#openers >> text={short}")
        expect(page.locator("#next h2")).to_have_text(f"{name} to act")
        opens[short] = float(page.inner_text(".choice.raise b").rstrip("%"))
    assert 10 < opens["UTG"] < 30 and opens["BTN"] > 1.5 * opens["UTG"]
    page = show("/strategy?seats=6&history=fffrfc/crc/c&board=Kd7s2c9h", phone)
    expect(page.locator("#next")).to_contain_text("The button to actTurn")
    expect(page.locator("#line .step").first).to_have_text("UTGFold")
