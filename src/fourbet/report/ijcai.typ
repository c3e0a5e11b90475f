// IJCAI's layout: US letter, two columns of 3.375 inches, and 10 point type on 11.
// The course's handout asks for 12 point type, so other sizes follow the body's.

#let paper(title: none, authors: none, size: 10pt, body) = {
  set document(title: title, date: none)
  set page("us-letter", margin: (x: 0.75in, top: 0.75in, bottom: 1.25in), columns: 2)
  set columns(gutter: 0.25in)
  set text(font: "STIXGeneral", size: size, top-edge: 0.75em, bottom-edge: -0.25em, lang: "en")
  set par(justify: true, leading: size / 10, spacing: size / 10, first-line-indent: 1em)
  set heading(numbering: "1.1")
  set list(spacing: 3pt)
  set enum(spacing: 3pt)
  set quote(block: true)
  show list: set block(spacing: 4pt)
  show enum: set block(spacing: 4pt)
  show math.equation.where(block: true): set block(spacing: 7pt)
  show raw.where(block: true): set block(spacing: 6pt)
  show raw: set text(size: 1.04em)
  show heading: it => block(above: 11pt, below: 4pt, sticky: true, {
    set text(size: size + (2pt, 1pt, 0pt).at(calc.min(it.level, 3) - 1))
    if it.numbering != none { counter(heading).display() + h(1em) }
    it.body
  })
  show figure: set text(size: if size > 10pt { size } else { 9pt })
  show table: set text(size: if size > 10pt { 10pt } else { 9pt })
  set figure(gap: 6pt)
  set place(clearance: 12pt)
  place(top + center, scope: "parent", float: true, clearance: 0.4in, {
    set par(justify: false, first-line-indent: 0pt, leading: 3pt, spacing: 4pt)
    v(0.625in)
    text(size: size + 4pt, weight: "bold", title)
    v(0.2in)
    text(size: 12pt, authors)
  })
  body
}

#let abstract(body) = {
  align(center, text(size: 1em + 2pt, weight: "bold")[Abstract])
  v(5pt)
  pad(x: 0.25in, body)
}

#let page-mark() = context [#metadata(here().page())<page>]

#let references(files, body) = {
  heading(numbering: none)[References]
  set par(first-line-indent: 0pt, hanging-indent: 1em, spacing: 4pt)
  body
  if files.len() > 0 { bibliography(files, title: none, style: "elsevier-harvard") }
}

// On the first page, a float at the top would come before the abstract.
#let afloat() = if here().page() == 1 { bottom } else { auto }

#let results-figure(caption, file) = context figure(
  image(file),
  caption: caption,
  placement: afloat(),
)

#let results-table(caption, rows, characters: 0) = {
  set par(justify: false)
  let grid = table(
    columns: rows.first().len(),
    align: (x, _) => if x == 0 { left } else { right },
    inset: (x: 3.5pt, y: 2pt),
    stroke: none,
    table.hline(stroke: 0.8pt),
    table.header(..rows.first()),
    table.hline(stroke: 0.4pt),
    ..rows.slice(1).flatten(),
    table.hline(stroke: 0.8pt),
  )
  // A float cannot break across pages, so a long table stays in the text.
  let floats = caption != none and rows.len() < 40
  show figure: set block(breakable: not floats, spacing: 8pt)
  context figure(
    grid,
    caption: caption,
    numbering: if caption != none { "1" },
    placement: if floats { afloat() },
    // A column takes 58 characters of a table when the body is in 10 point, and 52 in 12.
    scope: if floats and characters > (if text.size > 10pt { 52 } else { 58 }) { "parent" } else { "column" },
  )
}
