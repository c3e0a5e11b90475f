import csv

import pytest
from playwright.sync_api import expect

from fourbet.web.ladder.challenges import ChallengeOutcome

BOT = b"class Mine:\n    def act(self, view):\n        return 'c'\n"
TEAM = "<img src=x onerror=alert(1)> & Co"
FILE = "<b>bold.py"
QUIRK = """
def observe(self, event):
    assert type(event).__name__ != "GameStarted", "<i>our quirk</i>"
Mine.observe = observe
"""


@pytest.fixture
def url(host, course_on):
    with host(ladder_hands=600, teacher_token=course_on.teacher) as site:
        yield site.url


def test_from_a_new_team_to_the_flag(sandbox, course_on, url, visit, winner):
    teacher = visit(f"{url}/ladder#token={course_on.teacher}")
    teacher.get_by_label("A new team's name").fill(TEAM)
    teacher.get_by_role("button", name="Add team").click()
    token = teacher.locator(".token code").inner_text()
    assert "token" not in teacher.url

    team = visit(f"{url}/ladder", phone=True)
    expect(team.locator("#holder h2")).to_have_text("The baseline")
    for typed, answer in (("a guess", "not known"), (f" {token} ", "10 uploads left")):
        team.get_by_label("Your token").fill(typed)
        team.get_by_role("button", name="Sign in").click()
        expect(team.locator("#desk")).to_contain_text(answer)
    for name, code, answer in (
        ("a.zip", "no zip", "Cannot unpack"),
        (FILE, winner + QUIRK, "is in"),
    ):
        file = {"name": name, "mimeType": "text/plain", "buffer": code.encode()}
        team.locator("input[type=file]").set_input_files(file)
        expect(team.locator("#desk .notice")).to_contain_text(answer)

    for page in (team, teacher):
        expect(page.locator("#holder h2")).to_have_text(TEAM)
        assert_plain_and_fitting(page)
        page.locator("#matches a").click()
        expect(page.locator(".verdict")).to_contain_text("takes the flag")
        expect(page.locator(".versus")).to_contain_text(FILE)
        assert_plain_and_fitting(page)
    expect(team.locator(".fault")).to_contain_text("AssertionError: <i>our quirk</i>")
    assert "quirk" not in teacher.content()


def assert_plain_and_fitting(page):
    assert not page.locator("main img, .fault i").count()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


@pytest.fixture
def scripted(host, course_on, script):
    """A course at `.url`, whose first match has a fault that is private to the challenger."""
    fault = {"kind": "error", "where": "while loading", "detail": "our traceback"}
    script.verdicts = {1: ChallengeOutcome("refused", own_report={"faults": [fault]})}
    with host(teacher_token=course_on.teacher) as site:
        course = course_on(site.client)
        course.url = site.url
        yield course
        script.go.set()


def choose_file(page, name="bot.py", content=BOT):
    file = {"name": name, "mimeType": "text/plain", "buffer": content}
    page.locator("input[type=file]").set_input_files(file)


def test_signing_out_leaves_nothing_private_behind_back_or_in_another_tab(scripted, visit):
    scripted.challenge(token := scripted.team("Aces"), BOT)
    page = visit(f"{scripted.url}/ladder#token={token}")
    page.get_by_role("button", name="Ours", exact=True).click()
    page.locator("#matches a").click()
    other = page.context.new_page()
    other.goto(page.url)
    for tab in (page, other):
        expect(tab.locator(".fault")).to_contain_text("our traceback")
    # What the browser would keep in its back-forward cache, which Playwright switches off.
    left = "addEventListener('pagehide', () => sessionStorage.left = document.body.innerText)"
    page.evaluate(left)
    page.get_by_role("link", name="← The ladder").click()
    page.get_by_role("button", name="Sign out").click()
    assert "traceback" not in page.evaluate("sessionStorage.left")
    page.go_back()
    for tab in (page, other):
        expect(tab.locator(".aside")).to_contain_text("once it has signed in")
        assert "traceback" not in tab.content()


def test_a_tab_that_shows_one_team_never_uploads_as_another(scripted, visit):
    aces, kings = scripted.team("Aces"), scripted.team("Kings")
    page = visit(f"{scripted.url}/ladder#token={aces}")
    chooser = page.wait_for_selector("input[type=file]", state="attached")  # as if it were open
    page.context.new_page().goto(f"{scripted.url}/ladder#token={kings}")
    expect(page.locator("#desk h2")).to_have_text("Kings")
    expect(page.locator("#desk")).to_contain_text("in another tab")
    chooser.evaluate("""input => {
        const chosen = new DataTransfer();
        chosen.items.add(new File(["the aces' code"], "aces.py"));
        input.files = chosen.files;
        input.dispatchEvent(new Event("change"));
    }""")
    expect(page.locator("#toast")).to_contain_text("Nothing was sent")
    choose_file(page, "kings.py")
    assert scripted.result(1)["challenger"] == {"match": 1, "team": "Kings", "bot": "kings.py"}


def test_only_a_dead_token_signs_out(scripted, visit):
    page = visit(f"{scripted.url}/ladder#token={scripted.team('Aces')}", phone=True)
    expect(page.locator("#desk h2")).to_have_text("Aces")
    page.goto(f"{scripted.url}/ladder#token=an-old-one")
    expect(page.locator("#desk")).to_contain_text("link no longer works")
    expect(page.locator("#desk h2")).to_have_text("Aces")
    for cut in (lambda route: route.abort(), lambda route: route.fulfill(status=401, body="Wi-Fi")):
        page.route("**/api/**", cut)
        page.reload()
        expect(page.locator("#connection")).to_contain_text("You are still signed in")
        assert not page.get_by_label("Your token").count()
        page.unroute("**/api/**")
    expect(page.locator("#desk h2")).to_have_text("Aces")
    expect(page.locator("#connection")).to_be_empty()
    scripted.teach("POST", "/teams/1/token")
    expect(page.locator("#desk")).to_contain_text("you are signed out")


def test_the_teacher_runs_the_class(scripted, script, visit):
    def press(name):
        page.get_by_role("button", name=name, exact=True).click()

    page = visit(f"{scripted.url}/ladder#token={scripted.teacher}", phone=True)
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_label("A new team's name").fill("Junk")
    page.get_by_role("button", name="Add team").dblclick()
    expect(page.locator(".teams li")).to_have_count(1)
    expect(page.locator("#toast")).to_be_empty()
    page.get_by_label("A new team's name").evaluate("""input => {
        const clipboardData = new DataTransfer();
        clipboardData.setData("text", "Acse\\nKings\\nJunk\\n");
        input.dispatchEvent(new ClipboardEvent("paste", { clipboardData }));
    }""")
    expect(page.locator(".names li")).to_have_text(["Acse", "Kings"])
    with page.expect_download() as download:
        page.get_by_role("button", name="Add 2 teams").dblclick()
    aces, kings = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    assert kings["link"] == f"{scripted.url}/ladder#token={kings['token']}"

    script.go.clear()
    scripted.upload(aces["token"], BOT)
    press("Teams")
    for team, button in (("Junk", "Remove"), ("Kings", "Suspend")):
        press(f"Edit {team}")
        press(button)
        expect(page.locator(".editor")).to_have_count(0)
    press("Edit Acse")
    page.get_by_label("A new name for Acse").fill("Aces")
    press("Rename")
    expect(page.locator(".teams li > span:not(.crest)")).to_have_text(["KingsSuspended", "Aces"])
    press("Cancel match 1")
    expect(page.locator("#matches .badge")).to_have_text("Cancelled")
    press("Deadline")
    page.get_by_label("Close uploads at").fill("2001-01-01T12:00")
    press("Set deadline")
    expect(page.locator("#terms")).to_contain_text("closed on Mon, Jan 1, 2001, 12:00")
    assert scripted.upload(aces["token"], BOT).status_code == 403


def test_the_final_from_its_button_to_its_csv(sandbox, scripted, visit):
    for name, code in ((TEAM, BOT), ("Folders", BOT.replace(b"'c'", b"'f'"))):
        scripted.challenge(token := scripted.team(name), code)
    page = visit(f"{scripted.url}/ladder#token={scripted.teacher}", phone=True)
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Final").click()
    page.get_by_label("Hands in each pairing").fill("40")
    page.get_by_role("button", name="Start a final").click()
    page.get_by_role("link", name="Open final 1").click()
    expect(page.locator(".ranking b")).to_have_text([TEAM, "Folders"])
    assert_plain_and_fitting(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="Download CSV").click()
    assert download.value.path().read_bytes().startswith(b"\xef\xbb\xbfrank,tied,team")
    page.goto(f"{scripted.url}/ladder#token={token}")
    page.locator("#latest-final a").click()
    expect(page.locator("#final")).to_contain_text("2 of 2")
    assert not page.locator(".ranking").count()
