import json
import re

import pytest

from fourbet.errors import MalformedError
from fourbet.report import markup
from fourbet.report.exhibits import exhibit_of, with_interval
from fourbet.report.logs import Log, read_log
from fourbet.report.quotes import fill_quotes
from fourbet.solver.blueprint import SHIPPED

TEXT = r"""
# A *bold* bot

Team #7 <x@y.z> costs $5 \ "quoted" [brackets] // no comment

## Abstract

It wins {{match.json}} mbb.

## Method

1. First, `act()`.
2. Then [a link](https://example.org).

```typst
$ Q(c) <- (1 - alpha) Q(c) $
```

| bot | won |
|---|---|
| ours | {{match.json bots.0.mbb_per_hand}} |

Table: By hand.

![Our match.](match.json)

## References

- Burch et al. 2014.
"""


@pytest.fixture
def folder(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    played = cli("match", "raise", "fold", "--hands", 100, "--raw", "--workers", 1, "--json")
    (tmp_path / "match.json").write_text(played.out)
    (tmp_path / "text.md").write_text(TEXT)
    return tmp_path


def test_every_kind_of_log_goes_into_the_pdf(cli, folder):
    cli("tournament", "call", "fold", "raise", "--hands", 20, "--workers", 1)
    measured = cli("exploit", "call", "--from", "river", "--boards", 2, "--workers", 1, "--json")
    (folder / "exploit.json").write_bytes(measured.out.encode("utf-16"))  # as PowerShell saves it
    logs = [SHIPPED / "blueprint-nus.safetensors", SHIPPED / "lookahead.json", "exploit.json"]
    made = cli(
        "report", "text.md", *logs, "tournament-results", "--figures", "parts", "--json"
    ).json
    assert made["pages"] <= 2 and not made["too_long"]
    assert (folder / "report.pdf").read_bytes().startswith(b"%PDF")
    parts = sorted((folder / "parts").iterdir())
    assert [part.suffix for part in parts] == [".csv", ".pdf", ".pdf", ".csv", ".csv"]
    assert "raise v fold,standard,100,750.0," in parts[0].read_text("utf-8")
    assert f",{measured.json['mbb_per_hand']}," in parts[3].read_text("utf-8")
    assert parts[4].read_text("utf-8").count("\n") == 4


@pytest.mark.parametrize(
    ("paragraphs", "references", "too_long"), [(40, 20, False), (80, 0, True), (40, 90, True)]
)
def test_it_warns_past_the_courses_limit(cli, folder, paragraphs, references, too_long):
    block = "Some words that fill the page. " * 12 + "\n\n"
    text = f"# Title\n\n## Text\n\n{block * paragraphs}## References\n\n{block * references}"
    (folder / "text.md").write_text(text)
    made = cli("report", "text.md", "--json")
    assert made.json["too_long"] == too_long == ("Too long for the course" in made.err)
    assert made.json["pages"] == len(
        re.findall(rb"/Type ?/Page\b", (folder / "report.pdf").read_bytes())
    )


@pytest.mark.parametrize(
    ("quote", "filled"),
    [
        ("{{match.json hands}}", "100"),
        ("{{ match.json  bots.1.mbb_per_hand }}", "−750"),
        ("{{match.json bots.1.fold:.0%}}", "100%"),
        ("{{match.json hands / 60:.1f}}", "1.7"),
        ("{{match.json bots.0.name}}", "raise"),
        ("{{not a log}}", "{{not a log}}"),
    ],
)
def test_quotes(folder, quote, filled):
    assert fill_quotes(quote, lambda name: read_log(folder / name)) == filled


def test_a_result_is_quoted_with_its_interval(folder):
    log = read_log(folder / "match.json")
    assert (
        fill_quotes("{{match.json}}", lambda _: log)
        == f"750 ± {log.content['bots'][0]['ci95']:.0f}"
    )


def test_a_curve_holds_the_runs_own_points():
    log = read_log(SHIPPED / "lookahead.json")
    (curve,) = exhibit_of([log]).curves
    last = log.content["curve"][-1]
    assert curve.points[-1] == (last["hands"], last["mbb_per_hand"], last["ci95"])


def test_text_is_never_markup():
    assert markup.words('#read("x") \\') == r'#"#read(\u{22}x\u{22}) \u{5c}";'


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda text: text[:200], "match.json is damaged"),
        (lambda text: "", "match.json is damaged"),
        (lambda text: text.replace('"bots"', '"bits"'), "match.json is a damaged match result"),
        (lambda text: text.replace(": 750.0", ': "lots"'), "match.json is a damaged match result"),
        (lambda text: text.replace(": 750.0", ": Infinity"), "is a damaged match result"),
        (lambda text: text.replace('"version": 1', '"version": 2'), "newer fourbet"),
        (lambda text: json.dumps([1]), "match.json is no log"),
    ],
)
def test_a_damaged_log_is_named_and_nothing_is_written(cli, folder, damage, cause):
    (folder / "match.json").write_text(damage((folder / "match.json").read_text()))
    assert cause in cli("report", "match.json").refusal
    assert not (folder / "report.pdf").exists()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{{gone.json}}", "no log at gone.json"),
        ("![](gone.json)", "no log at gone.json"),
        ("![](gone.png)", "no picture or log at gone.png"),
        ("{{match.json bots.0.won}}", "has no 'won'"),
        ("{{match.json bots}}", "Cannot quote 'bots'"),
        ("```typst\n#nothing\n```", "unknown variable: nothing"),
    ],
)
def test_a_mistake_in_the_text_is_named(cli, folder, text, cause):
    (folder / "text.md").write_text(text)
    assert cause in cli("report", "text.md").refusal


def test_text_comes_out_as_written(tmp_path):
    log = Log(tmp_path, None, {"name": "__init__.py *a*", "hands": 4})
    text = fill_quotes(
        "<!-- hidden -->\n#\xa0Title\n\n{{m.json name}} <!-- hidden --> `<!-- code -->`[^1]\n\n"
        "3. three\n\n[^1]: note",
        lambda name: log,
    )
    blocks = markup.parse(text)
    typst = markup.Converter(lambda address, caption: "").blocks(blocks)
    assert blocks[0].tag == "h1"
    assert "hidden" not in typst
    for part in ("__init__.py *a*", "<!-- code -->", "enum(start: 3)", "[^1]: note"):
        assert part in typst
    with pytest.raises(MalformedError, match="Cannot quote"):
        fill_quotes("{{m.json hands:9999999999d}}", lambda name: log)


@pytest.mark.parametrize(
    ("value", "ci95", "text"),
    [(10.52, 0.34, "10.5 ± 0.3"), (-1234.4, 56.7, "−1,234 ± 57"), (-0.2, 3, "0 ± 3"), (7, 0, "7")],
)
def test_a_narrow_interval_gains_a_decimal(value, ci95, text):
    assert with_interval(value, ci95) == text
