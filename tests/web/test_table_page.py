"""The lobby, the table and its panels, in Chromium."""

import itertools
import re

import httpx2
import pytest
from playwright.sync_api import expect

from fourbet import FourbetError
from fourbet.bots.baselines import Caller
from fourbet.bots.recipe import Recipe
from fourbet.room.setup import Roster
from fourbet.web.table_store import TableStore


def button(page, name):
    return page.locator("#controls").get_by_role("button", name=name)


def cards(page, within, kind=""):
    found = page.locator(f"{within} {kind}[data-card]")
    return found.evaluate_all("cards => cards.map(card => card.dataset.card)")


def settled(page):
    """Wait until it is the person's move."""
    expect(page.locator("#felt")).to_have_attribute("aria-busy", "false")
    return page


@pytest.fixture
def sit(site, visit):
    def sit_at(table, url=site.url, **options):
        page = settled(visit(url + table.page, **options))
        page.get_by_label("Pace").select_option("Fast")
        return page

    return sit_at


def test_a_hand_by_keyboard_in_which_no_hidden_card_reaches_the_browser(site, visit):
    page, received = visit(site.url), []
    page.get_by_role("button", name="Remove champion").click()
    for bot in ("fold", "call"):
        page.get_by_role("button", name=f"Seat {bot}", exact=True).click()
    page.get_by_role("button", name="Deal me in").click()
    settled(page).get_by_label("Pace").select_option("Fast")
    page.on("response", lambda answer: "/api/" in answer.url and received.append(answer))
    page.reload()
    table = page.url.rpartition("/")[2]
    log = TableStore(site.app.state.database).hand(table, 1)
    mine, folders, callers = (list(map(repr, hole)) for hole in log.holes)
    board = list(map(repr, log.runout))

    def told():
        texts = (page.content(), *(answer.text() for answer in received))
        return set(re.findall(r'"([2-9TJQKA][cdhs])"', "".join(texts)))

    expect(page.locator("#controls .move")).to_have_text(
        ["FoldF", "Call 5C", "Raise to 20costs 15R"]
    )
    for key, face_up in zip("rckb", (0, 3, 4, 5), strict=True):
        assert told() == {*mine, *board[:face_up]}
        page.keyboard.press(key)
        settled(page)
    expect(button(page, "Next hand")).to_be_visible()
    page.get_by_role("button", name="Results").click()
    expect(page.locator(".graph polyline")).to_have_count(2)
    assert told() == {*mine, *board, *callers} and told().isdisjoint(folders)
    best = site.client.get(f"/api/tables/{table}").json()["hand"]["scenes"][-1]["best"]
    marked = cards(page, "#felt", ".best")
    assert len(best) >= 5 and sorted(marked) == sorted(best)


def test_neither_a_double_click_nor_a_second_tab_acts_twice(site, table_on, sit):
    table = table_on(site.client, "call")
    first, second = sit(table), sit(table, phone=True)
    button(first, "Call 5").dblclick()
    expect(button(first, "Check")).to_be_visible()
    button(second, "Raise to 20").click()
    expect(second.locator("#toast")).to_contain_text("another tab")
    expect(button(second, "Check")).to_be_visible()
    assert table.get().json()["revision"] == 1


def test_a_reload_and_a_killed_server_resume_the_game(serve, table_on, sit, tmp_path):
    (tmp_path / "guest.py").write_text("class Guest:\n    def act(self, view): return 'c'\n")
    server = serve(tmp_path / "guest.py")
    with httpx2.Client(base_url=server.url, timeout=180, trust_env=False) as client:
        table = table_on(client, str(tmp_path / "guest.py"))
        token = server.log.read_text().partition("/ladder#token=")[2].split()[0]
        me = client.get("/api/ladder/me", headers={"Authorization": f"Bearer {token}"})
    assert me.json()["role"] == "teacher"
    page = sit(table, server.url)
    button(page, "Raise").click()
    before = settled(page).locator("#felt").inner_text(), cards(page, "#felt")

    server.kill()
    button(page, "Bet").click()
    expect(page.locator("#toast")).to_contain_text("does not answer")
    assert (settled(page).locator("#felt").inner_text(), cards(page, "#felt")) == before
    server.start()
    page.reload()
    assert (settled(page).locator("#felt").inner_text(), cards(page, "#felt")) == before
    button(page, "Bet").click()
    expect(page.locator(".board .card")).to_have_count(4)


def test_a_hint_and_then_what_each_decision_cost(site, table_on, sit):
    table = table_on(site.client, "raise")
    table.call_until(lambda hand: len(hand["scenes"][-1]["board"]) == 5)
    page = sit(table)
    page.keyboard.press("h")
    expect(page.locator("#commentary")).to_contain_text("champion would")
    expect(page.locator("#controls .hinted")).to_have_count(1)
    expect(page.locator("#coach [data-hand]")).to_have_count(169)
    button(page, "Fold").click()
    button(page, "Review").click()
    expect(page.locator(".decision")).to_have_count(5)
    costs = [verdict["cost"] for verdict in table.get("/hands/1/review").json()]
    badges = page.locator(".decision .badge").all_inner_texts()
    assert badges == ["sound" if cost < 0.005 else f"−{cost:.2f} bb" for cost in costs]


def test_a_past_hand_is_replayed_and_downloaded(site, table_on, sit):
    table = table_on(site.client, "raise").finish(3)
    page, scenes = sit(table), table.get("/hands/2").json()["scenes"]
    page.get_by_role("button", name="Results").click()
    page.get_by_role("button", name="Replay hand 2").click()
    for scene in scenes:
        expect(page.locator("#commentary")).to_have_text(scene["text"])
        page.keyboard.press("ArrowRight")
    assert cards(page, ".board") == scenes[-1]["board"]
    for link, path in (("PHH", "/hands/2.phh"), ("Download as PHH", "/hands.phhs")):
        with page.expect_download() as download:
            page.get_by_role("link", name=link, exact=True).click()
        assert download.value.path().read_text() == table.get(path).text
        assert download.value.suggested_filename.endswith(path.rpartition(".")[2])
    page.keyboard.press("Escape")
    expect(page.get_by_role("heading", level=1)).to_have_text("Hand 3")


def test_a_watched_game_runs_pauses_and_steps(site, table_on, visit):
    table = table_on(site.client, "ring", "ring-timid", "fuzzy", watching=True)
    page = visit(site.url + table.page)
    expect(page.locator("#mind .thought")).to_be_visible()
    button(page, "Pause").click()
    assert len(cards(settled(page), ".hole")) == 6
    paused_at = table.get().json()["revision"]
    page.wait_for_timeout(1000)  # longer than it takes between moves
    for steps in range(3):
        state = table.get().json()
        assert state["revision"] == paused_at + steps
        expect(page.locator("#commentary")).to_have_text(state["hand"]["scenes"][-1]["text"])
        button(page, "Step").click()
        settled(page)


SOLVER = ["Action mix", "Values, in big blinds", "The read of your range"]
PANELS = {
    "champion": SOLVER,
    "shark": [*SOLVER, "Its read"],
    "blueprint": ["Action mix"],
    "lookahead": ["hand strength", "has that value", "Strength"],
    "ring": ["chance of winning", "Each chip returns", "Cards and pot odds"],
    "fuzzy": [
        *("hand strength", "pot odds", "potential", "Plans: the best above", "Rules that fired"),
        *("Forecasts", "Its sets", "Plans chosen so far", "Log"),
    ],
    "equity": ["It gives no reasons"],
}


def test_every_bot_is_introduced_and_its_mind_is_shown_after_the_hand(site, table_on, visit):
    page = visit(site.url, phone=True)
    expect(page.locator("#bots button")).to_have_count(len(Roster().listing()))
    assert "guest" not in page.locator("#bots").text_content()
    mind = page.locator("#mind")
    for bot, parts in PANELS.items():
        table = table_on(site.client, bot)
        table.call_until(lambda hand: hand["over"] and hand["scenes"][-1]["board"])
        page.goto(site.url + table.page)
        expect(mind.locator(".thinker")).to_contain_text(bot)
        text = mind.text_content()
        assert [part for part in parts if part not in text] == [], bot
        assert mind.locator("[data-hand]").count() == 169 * (bot in ("champion", "shark"))
        for pill in mind.locator(".strip button").all():
            pill.dispatch_event("click")
            assert not re.search(r"NaN|undefined|null|\[object", mind.inner_html()), bot


def test_the_read_of_a_bot_that_folded_has_no_gaps_where_its_cards_were(arrange, show):
    grids = []
    for hole in ("7c2d", "8h3s"):
        table = arrange(["champion"], f"AsKs {hole}", "QdJh9c5s5d")
        table.move("r")
        while not table.hand["over"]:
            table.move(table.hand["offers"][-1]["move"])
        assert table.hand["scenes"][-1]["players"][1]["folded"]
        page = show(table.page)
        page.locator("#mind .strip button").first.click()
        expect(page.locator("#mind .thinker")).to_contain_text("preflop")
        expect(page.locator("#mind [data-hand]")).to_have_count(169)
        grids.append(page.locator("#mind .range-grid").inner_html())
    assert grids[0] == grids[1]


def test_the_mind_explains_only_the_hand_on_the_felt(site, table_on, show):
    table = table_on(site.client, "ring", "call", watching=True).finish(3)
    page = show(table.page)
    expect(page.locator("#mind .thinker")).to_contain_text("Hand 3")
    page.get_by_role("button", name="Results").click()
    page.get_by_role("button", name="Replay hand 1").click()
    page.get_by_role("button", name="Mind").click()
    expect(page.locator("#mind > .stack")).to_have_text("No bot has acted yet in hand 1.")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#mind .thinker")).to_contain_text("Hand 1")


RING_VERDICTS = """async (returns) => {
  const { thought } = await import("/static/mind/thought.js");
  const told = (adjusted) => ({ raise: { return: adjusted, terms: {}, adjusted } });
  const context = { action: "call", labels: { raise: "Bet 10" } };
  return returns.map((each) => thought(told(each), context).querySelector("p").textContent);
}"""


def test_the_minds_words_are_true(arrange, show):
    page = show(arrange(["fuzzy"], "AsKs 3c2d", "QdJh9c5s5d").finish().page)
    mind = page.locator("#mind .thought")
    expect(mind).to_contain_text("Freeto check, so no pot odds")
    page.locator("#mind .strip button").first.click()
    expect(mind).to_contain_text("<1%of starting hands are worse")
    expect(mind).to_contain_text("of hands after this betting in the big blind, and this is not")

    table = arrange(["lookahead"], "AsKs QcQh", "QdJh9c5s5d")
    table.move("r")
    page = show(table.finish().page)
    page.locator("#mind .strip button").first.click()
    values = mind.locator("section", has_text="more than folding")
    expect(values.locator(".figure").first).to_have_text("0.00")

    assert page.evaluate(RING_VERDICTS, [0.9, 0.999, 1.001]) == [
        "Each chip returns 0.90, so it does not pay.",
        "Each chip returns no more than 1, so it does not pay.",
        "Each chip returns just over 1, so it pays.",
    ]


def test_every_pot_and_its_winner_stay_on_screen(arrange, show):
    table = arrange(["raise", "raise"], "KsKd AsAd QsQd", "2c7d9h3s4c", (60, 25, 60))
    page = show(table.finish().page, phone=True)
    expect(page.locator("#notices li")).to_have_text(
        ["Main pot: 75 to raise #1 (pair of aces)", "Side pot: 70 to You (pair of kings)"]
    )
    expect(page.locator("#commentary")).to_contain_text("You win 70")
    expect(page.locator(".winner .bet")).to_have_text(["70", "75"])
    assert set(cards(page, ".hole", ".best")) == {"Ks", "Kd", "As", "Ad"}


def test_buying_back_in_is_told_for_the_whole_hand(arrange, show):
    holes = "KsKd AsAd QsQd JsJd TsTd"
    table = arrange(["call"] * 4, holes, "2c7d9h3s4c", (20, 1000, 20, 20, 20))
    table.move("r")
    table.move("next")
    page = show(table.page, phone=True)
    notice = page.locator("#notices .rebuys > span")
    bought = [f"{name} 1,000" for name in ("You", "call #2", "call #3", "call #4")]
    expect(notice).to_have_text(["Bought back in:", *bought])
    expect(button(page, "Fold")).to_be_in_viewport(ratio=1)
    assert notice.last.bounding_box()["y"] + 16 < button(page, "Fold").bounding_box()["y"]
    table.finish(2)
    page.reload()
    expect(notice).to_have_count(5)


def test_results_that_fail_to_load_say_so_and_can_be_tried_again(arrange, show):
    table = arrange(["call", "fold"], "AsAd KsKd QsQd", "2c7d9h3s4c").finish(2)
    page = show(table.page)
    expect(button(page, "Next hand")).to_be_visible()
    page.route(f"**{table.path}", lambda route: route.abort(), times=1)
    page.route("**/hands?*", lambda route: route.abort(), times=1)
    page.reload()
    page.get_by_role("button", name="Try again").click()  # the page itself
    page.get_by_role("button", name="Results").click()
    expect(page.locator("#results")).to_contain_text("does not answer")
    page.get_by_role("button", name="Try again").click()
    expect(page.locator(".hand-row")).to_have_count(2)


def test_a_result_stands_beside_its_own_cards_and_its_own_hand(arrange, show):
    table = arrange(["call", "fold"], "AsAd KsKd QsQd", "2c7d9h3s4c").finish(2)
    assert table.hand["net"][0]
    page = show(table.page)
    page.get_by_role("button", name="Results").click()
    first = page.get_by_role("button", name="Replay hand 1")
    for player, hole, net in (("fold", "??", "0"), ("call", "KK", "−10"), ("You", "AA", "+10")):
        page.get_by_label("Whose results").select_option(player)
        expect(first.locator("> span")).to_have_text(["1", hole, "27934", net])
    first.click()
    expect(page.locator("#heading")).to_have_text("Replay of hand 1You in this hand +10")


def test_the_lobby_says_at_once_what_cannot_be_played(show):
    page = show("/", phone=True)
    page.get_by_role("button", name="Remove champion").click()
    for bot in ("call", "fold", "raise", "ring", "fuzzy", "shark"):
        page.get_by_role("button", name=f"Seat {bot}", exact=True).dispatch_event("click")
    expect(page.locator("#toast")).to_contain_text("shark plays heads-up only")
    expect(page.locator("button.seated")).to_have_count(5)
    page.get_by_label("Rules").select_option("nus")
    expect(page.locator("#obstacle")).to_contain_text("The nus rules seat 2 players, not 6.")
    expect(page.locator("#start")).to_be_disabled()
    page.get_by_label("Rules").select_option("standard")
    expect(page.locator("#start")).to_be_enabled()


def test_the_lobby_asks_the_server_what_a_guest_can_play(host, visit):
    def standard_only(rules):
        if rules.name != "standard":
            raise FourbetError("picky plays only the standard rules.")
        return Caller(rules)

    with host(bots=(Recipe("picky", standard_only),)) as site:
        page = visit(site.url)
        page.get_by_role("button", name="Remove champion").click()
        page.get_by_role("button", name="Seat picky").click()
        page.get_by_label("Rules").select_option("nus")
        expect(page.locator("#obstacle")).to_contain_text("only the standard rules")


DRAW_AND_MEASURE = """async ({ players, hand }) => {
  const { Felt } = await import("/static/table/felt.js");
  new Felt(document.querySelector("#felt"), players).draw(hand, hand.scenes.at(-1));
  const boxes = (group) => [...group.querySelectorAll(".card, .plate, .note span")]
    .map((part) => part.getBoundingClientRect().toJSON());
  return [...document.querySelectorAll(".seat, .board")].map(boxes);
}"""
SCREENS = {"laptop": (1366, 768), "upright": (390, 720), "sideways": (720, 390)}


def turn_to(page, screen):
    page.set_viewport_size(dict(zip(("width", "height"), SCREENS[screen], strict=True)))


def test_seats_never_overlap_or_leave_the_screen(site, table_on, show):
    tables = {n: table_on(site.client, *["call"] * (n - 1)).finish() for n in range(2, 11)}
    page = settled(show(tables[2].page))
    for screen, (seats, table) in itertools.product(SCREENS, tables.items()):
        turn_to(page, screen)
        groups = page.evaluate(DRAW_AND_MEASURE, table.state)
        assert sorted(map(len, groups)) == [4] * seats + [5]
        for one, other in itertools.combinations(groups, 2):
            pairs = itertools.product(one, other)
            assert not any(itertools.starmap(overlap, pairs)), (screen, seats)
        width = page.viewport_size["width"]
        assert all(box["left"] >= 0 and box["right"] <= width for box in itertools.chain(*groups))


CUT_SHORT = (
    "(all) => all.filter((one) => one.scrollWidth > one.clientWidth).map((one) => one.title)"
)
BOXES = "(all) => all.map((one) => one.getBoundingClientRect().toJSON())"


def test_ten_seats_are_readable_and_distinct(arrange, show):
    holes = "KsKd AsAd QsQd JsJd TsTd 8s8d 6s6d 5s5d KhQh JhTh"
    bots, stacks = ["ring-aggressive"] * 2 + ["raise"] * 7, (60, 20, 30, 15, 25, 35, 60, 60, 60, 60)
    table = arrange(bots, holes, "2c7d9h3s4c", stacks).finish()
    names = [player["name"] for player in table.state["players"]]
    page = show(table.page, phone=True)
    expect(page.locator("#felt .name")).to_have_text(names)
    expect(page.locator(".thinkers button > span:last-child")).to_have_text(names[1:])
    pots = page.locator("#notices li")
    assert pots.count() > 4
    for screen in SCREENS:
        turn_to(page, screen)
        assert page.locator("#felt .name").evaluate_all(CUT_SHORT) == [], screen
        others = page.locator(".plate, .note span, #controls button").evaluate_all(BOXES)
        pairs = itertools.product(pots.evaluate_all(BOXES), others)
        assert not any(itertools.starmap(overlap, pairs)), screen
        expect(button(page, "Next hand")).to_be_in_viewport(ratio=0.9)


def overlap(one, other):
    edges = (("left", "right"), ("top", "bottom"))
    return all(one[low] < other[high] and other[low] < one[high] for low, high in edges)
