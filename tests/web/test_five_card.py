import pytest
from playwright.sync_api import expect


def bet(client, game, amount):
    body = {"hand": game["hand"], "bet": amount}
    return client.post(f"/api/five-card/{game['id']}/bets", json=body)


def test_a_game_goes_on_after_a_restart_and_hides_the_bots_hand_until_the_bet(open_app):
    with open_app() as client:
        dealt = client.post("/api/five-card", json={"bot": "minimum", "money": 50})
        game = bet(client, dealt.json(), 7).json()
    (hand,) = game["recent"]
    assert not any(f'"{card}"' in dealt.text for card in hand["bot"]["cards"])
    assert "seed" not in dealt.text and hand["you"] == {**dealt.json()["you"], "bet": 7}
    lead = hand["you"]["score"] - hand["bot"]["score"]
    assert game["money"]["you"] == 50 + (1 if lead > 0 else -7 if lead < 0 else 0)
    with open_app() as client:
        assert client.get(f"/api/five-card/{game['id']}").json() == game


def test_a_hand_is_played_once(client):
    game = client.post("/api/five-card", json={}).json()
    assert [bet(client, game, 1).status_code for _ in range(2)] == [200, 409]


@pytest.mark.parametrize("amount", [0, 101, 1.5, "5", True, None])
def test_a_bad_bet_changes_nothing(client, amount):
    game = client.post("/api/five-card", json={}).json()
    assert bet(client, game, amount).status_code == 400
    assert client.get(f"/api/five-card/{game['id']}").json() == game


@pytest.mark.parametrize("wish", [{"bot": "shark"}, {"money": 0}, {"money": 10**30}])
def test_a_game_that_cannot_be_played_is_refused(client, wish):
    assert client.post("/api/five-card", json=wish).status_code == 400


def test_in_the_browser_a_game_is_played_to_the_end(site, visit):
    page = visit(f"{site.url}/five-card", phone=True)
    expect(page.locator("#bot .card.back")).to_have_count(5)
    page.get_by_label("Your bet", exact=True).fill("12")
    page.get_by_role("button", name="Bet 12").dblclick()
    expect(page.locator("#bot .worth")).to_contain_text("Score")
    page.reload()
    expect(page.locator("#middle")).to_contain_text("Hand 2.")

    page.get_by_label("minimum").check()
    page.get_by_label("Chips each").fill("1")
    page.get_by_role("button", name="Start").click()
    expect(page.locator("#bot .purse")).to_have_text("minimum1")
    page.get_by_role("button", name="Bet 1").click()
    while "tie" in page.locator("#middle strong").inner_text():
        page.get_by_role("button", name="Next hand").click()
        page.get_by_role("button", name="Bet 1").click()
    expect(page.locator("#middle")).to_contain_text("broke")
    expect(page.get_by_role("button", name="Play again")).to_be_visible()


# Both taps go in one turn, so that a busy machine cannot come between them. Returns the place.
DOUBLE_TAP_CORNER = """(button) => {
  const { right, top } = button.getBoundingClientRect();
  const place = [right - 20, top + 3];
  for (const _ of [1, 2]) document.elementFromPoint(...place).click();
  return place;
}"""


def test_one_press_is_one_step(show):
    page = show("/five-card", phone=True)
    page.get_by_role("button", name="Bet 1").tap()
    onward = page.get_by_role("button", name="Next hand")
    onward.tap(trial=True)
    x, y = onward.evaluate(DOUBLE_TAP_CORNER)
    expect(page.locator("#middle")).to_contain_text("Hand 2.")
    assert page.locator("#bet").inner_text() == "Bet 1"
    box = page.get_by_role("button", name="All in").bounding_box()
    assert 0 < x - box["x"] < box["width"] and 0 < y - box["y"] < box["height"]

    page.keyboard.down("Enter")
    expect(onward).to_be_focused()
    page.keyboard.down("Enter")  # a key that is down already repeats
    page.keyboard.up("Enter")
    assert onward.is_visible()


def test_a_lost_reply_still_ends_in_its_showdown(show):
    page = show("/five-card")

    def lose_the_reply(route):
        route.fetch()
        route.abort()

    def bet_again():
        page.get_by_role("button", name="Bet 1").click()

    for hand, recover in enumerate((bet_again, page.reload), start=1):
        page.route("**/bets", lose_the_reply, times=1)
        page.get_by_role("button", name="Bet 1").click()
        expect(page.locator("#toast")).to_contain_text("does not answer")
        recover()
        expect(page.locator("#bot .worth")).to_contain_text("Score")
        expect(page.locator("#recent tr")).to_have_count(1 + hand)
        assert page.locator("#toast").text_content() == ""
        page.get_by_role("button", name="Next hand").click()


def test_playing_again_after_a_reload_keeps_the_stack(site, show):
    game = site.client.post("/api/five-card", json={"bot": "minimum", "money": 3}).json()
    while game["you"]:
        game = bet(site.client, game, game["money"]["you"]).json()
    page = show("/five-card")
    expect(page.locator("#bet")).to_be_visible()
    page.evaluate("(id) => localStorage.setItem('fourbet-five-card', id)", game["id"])
    page.reload()
    page.get_by_role("button", name="Play again").click()
    expect(page.locator(".purse")).to_have_text(["minimum3", "You3"])
