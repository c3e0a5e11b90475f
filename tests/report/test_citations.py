"""Citations from a .bib file, and the handout's 12-point type, as the PDF shows them."""

import pytest
from pypdf import PdfReader

BIB = r"""
% Exported from a reference manager
@string{aaai = "AAAI"}
@inproceedings{burch2014,
  author = {Neil Burch and Michael Johanson and Michael Bowling},
  title = {Solving Imperfect Information Games Using Decomposition},
  booktitle = aaai, year = 2014,
}
@Article{DBLP:ai/Lisy_17,
  author = "Lis{\'y}, Viliam and Müller, Jörg", title = {Made Up for a Test},
  journal = {Tests \& Trials}, year = {2017},
}
@book{unread, author = {Nobody}, title = {Never Cited}, year = 1999}
"""


@pytest.fixture
def report(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(body, *options, bib=BIB, encoding="utf-8"):
        (tmp_path / "text.md").write_text(f"# Title\n\n## Method\n\n{body}\n")
        (tmp_path / "refs.bib").write_text(bib, encoding)
        return cli("report", "text.md", *options)

    return run


def printed():
    pages = PdfReader("report.pdf").pages
    return " ".join(" ".join(page.extract_text() for page in pages).split()).replace("­ ", "")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252"])
def test_what_is_cited_is_listed(report, encoding):
    body = (
        "See [@burch2014, p. 3;\n@DBLP:ai/Lisy_17].\n\n@burch2014 agree.\n\n"
        "Not me@burch2014.org,\n\n@someone or `[@code]`.\n\n## References\n\nTyped by us."
    )
    assert report(body, "refs.bib", encoding=encoding).status == 0
    text, references = printed().split("References")
    assert "2014, p. 3, Lisý and Müller, 2017)" in text and "(2014) agree" in text
    assert all(kept in text for kept in ("me@burch2014.org", "@someone", "[@code]"))
    assert "Typed by us" in references and "Tests & Trials" in references
    assert "Never Cited" not in references


def test_without_a_bib_file_a_citation_stays_as_typed(report):
    assert ".bib" in report("See [@burch2014].").err and "[@burch2014]" in printed()


@pytest.mark.parametrize(
    ("body", "bib", "cause"),
    [
        ("[@burch2041]", BIB, "Did you mean @burch2014"),
        ("[@burch2014]", "Burch, 2014.", "refs.bib has no entry"),
        ("[@burch2014]", BIB + "@book{open, title = {Never closed", "Check refs.bib"),
    ],
    ids=["typo", "no entry", "damaged"],
)
def test_a_bad_citation_is_refused(report, tmp_path, body, bib, cause):
    assert cause in report(body, "refs.bib", bib=bib).refusal
    assert not (tmp_path / "report.pdf").exists()


@pytest.mark.parametrize(("options", "size"), [((), 10), (("--font-size", 12), 12)])
def test_the_text_and_the_references_have_the_chosen_size(report, options, size):
    report("Plain words [@burch2014].", "refs.bib", *options)
    sizes = {}
    PdfReader("report.pdf").pages[0].extract_text(
        visitor_text=lambda text, page, line, font, points: sizes.update({text: points})
    )
    assert {points for text, points in sizes.items() if "Plain" in text or "Bowl" in text} == {size}
