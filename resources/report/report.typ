// Lays out the blocks of engine/results/blocks.py. All text arrives as JSON strings.
#let report = json(bytes(sys.inputs.report))
#let colour = report.colours.pairs().map(((name, hex)) => (name, rgb(hex))).to-dict()
#let prose(body) = { show regex("\d+ %"): box; body }
#let muted(body) = text(size: 8pt, fill: colour.muted, body)

#set document(title: report.title)
#set text(font: report.fonts, size: 9.5pt, fill: colour.ink, lang: "en", ligatures: false)
#set par(leading: 0.5em)
#set block(spacing: 14pt)
#set page(
  paper: report.paper,
  margin: (x: 0.75in, top: 0.65in, bottom: 0.8in),
  footer: context muted[
    #report.title · #report.maker
    #h(1fr) Page #counter(page).display("1 of 1", both: true)
  ],
)
#show heading: it => block(above: 16pt, below: 9pt, sticky: true, if it.level == 1 {
  text(size: 18pt, fill: colour.estimated, it.body)
} else { text(size: 13pt, it.body) })

#let caption(title) = if title != "" { block(below: 5pt, sticky: true, strong(title)) }
#let footnote-of(note) = if note != "" { block(above: 5pt, muted(prose(note))) }

// Measured figures are solid and estimates are outlined, so they differ in black and white too.
#let figure-card(one, leads) = {
  let solid = one.basis == "measured"
  let tone = colour.at(one.basis)
  grid.cell(
    inset: 10pt,
    fill: if solid { tone },
    stroke: (paint: tone, thickness: 1pt, dash: if solid { "solid" } else { "dashed" }),
    {
      set text(fill: if solid { colour.paper } else { colour.ink })
      set block(spacing: 7pt)
      block(text(size: 8.5pt, weight: "bold", one.label))
      block(height: 21pt, align(bottom)[
        #text(size: if leads { 28pt } else { 18pt }, weight: "bold",
          fill: if solid { colour.paper } else { tone }, one.value)
        #text(size: 11pt, one.unit)
      ])
      block(one.detail)
    },
  )
}

#let data-table(it) = {
  let count = it.right.len()
  let labelled = it.headers.len() == 0
  set text(size: if count > 7 { 8pt } else { 9pt })
  show table.cell.where(x: 0): set text(fill: if labelled { colour.muted } else { colour.ink })
  table(
    columns: it.widths.map(width => if width > 0 { width * 1fr } else if width < 0 { -width * 1in } else { auto }),
    align: it.right.map(flag => if flag { right } else { left }),
    inset: (x: 5pt, y: 3.2pt),
    stroke: (_, y) => (bottom: if y == 0 and not labelled { 0.7pt + colour.muted } else { 0.4pt + colour.rule }),
    ..if not labelled { (table.header(..it.headers.map(strong)),) },
    ..it.cells,
  )
}

#let render(it) = if it.kind == "Headline" {
  block(sticky: true, breakable: false, {
    grid(
      columns: (1fr,) * calc.max(it.figures.len(), 2), gutter: 10pt,
      ..it.figures.enumerate().map(((index, one)) => figure-card(one, index == 0)),
    )
    block(text(size: 11pt, prose(it.sentence)))
  })
} else if it.kind == "Message" {
  if it.level == "warning" {
    block(width: 100%, inset: 6pt, above: 5pt, below: 5pt, fill: colour.warning_paper,
      stroke: (left: 2pt + colour.warning), prose(it.text))
  } else { block(prose(it.text)) }
} else if it.kind == "Chart" {
  block(breakable: false, {
    caption(it.title)
    image(bytes(it.svg), format: "svg", width: 100%, alt: it.title)
    footnote-of(it.note)
  })
} else {
  block(breakable: it.cells.len() > 16 * it.right.len(), {
    caption(it.title)
    data-table(it)
    footnote-of(it.note)
  })
}

#let picture(svg, ..size) = image(bytes(svg), format: "svg", fit: "contain", ..size)

#let letterhead(logo-height) = if report.logo + report.firm + report.contact != "" {
  grid(
    columns: (auto, 1fr), column-gutter: 0.3in, align: (left + horizon, right + horizon),
    if report.logo != "" {
      context {
        let natural = measure(picture(report.logo, height: logo-height))
        if natural.width > 2.6in { picture(report.logo, width: 2.6in) } else { picture(report.logo, height: logo-height) }
      }
    },
    [#text(size: 12pt, weight: "bold", report.firm) \ #text(fill: colour.muted, report.contact)],
  )
}

#let details(columns, gap, pairs) = grid(
  columns: (auto, 1fr) * columns, column-gutter: 12pt, row-gutter: gap,
  ..pairs.map(((label, value)) => (text(fill: colour.muted, label), value)).flatten(),
)

#let signature = {
  let signer = (report.details.to-dict().at("Auditor", default: ""), report.firm).filter(it => it != "")
  block(above: 34pt, breakable: false, grid(
    columns: (2fr, 1fr), column-gutter: 0.4in, inset: (top: 4pt), stroke: (top: 0.5pt + colour.muted),
    muted[Auditor's signature#if signer != () [: #signer.join(", ")]], muted[Date],
  ))
}

#let chapters = report.sections.map(it => it.chapter).filter(it => it != "").dedup()

#if report.cover {
  page(footer: none, {
    letterhead(0.8in)
    v(2fr)
    text(size: 32pt, weight: "bold", fill: colour.estimated, report.title)
    block(width: 100%, above: 22pt, inset: (y: 16pt), stroke: (y: 0.7pt + colour.estimated), text(
      size: 12pt, details(1, 11pt, report.details.filter(((_, value)) => value != "")),
    ))
    v(1.5fr)
    if chapters != () {
      show outline.entry: set block(above: 9pt)
      text(size: 10.5pt, outline(title: none, depth: 1))
    }
    v(1.5fr)
  })
} else {
  letterhead(0.5in)
  text(size: 20pt, weight: "bold", fill: colour.estimated, report.title)
  block(width: 100%, above: 10pt, inset: (y: 7pt), stroke: (y: 0.5pt + colour.rule),
    details(2, 6pt, report.details))
}

#for (index, section) in report.sections.enumerate() {
  let opens = section.chapter != "" and (index == 0 or report.sections.at(index - 1).chapter != section.chapter)
  if index > 0 and (section.page or opens) { pagebreak(weak: true) }
  if opens { heading(section.chapter) }
  heading(level: if chapters != () and section.chapter == "" { 1 } else { 2 }, section.title)
  for (at, row) in section.rows.enumerate() {
    let body = if row.half {
      let short = row.blocks.all(it => it.at("cells", default: ()).len() < 90)
      block(breakable: not short, grid(
        columns: (1fr, 1fr), column-gutter: 0.2in, ..row.blocks.map(render),
      ))
    } else { render(row.blocks.first()) }
    // Neither the signature nor a closing remark stands alone on a page.
    let last = index + 1 == report.sections.len() and at + 1 == section.rows.len()
    let before-remark = at + 2 == section.rows.len() and section.rows.last().blocks.first().kind == "Message"
    if last or before-remark { block(sticky: true, width: 100%, body) } else { body }
  }
  for pair in section.pictures.chunks(2) {
    block(breakable: false, grid(
      columns: (1fr, 1fr), column-gutter: 0.2in, row-gutter: 5pt,
      ..pair.map(((svg, _)) => picture(svg, width: 100%, height: 2.5in)), ..([],) * (2 - pair.len()),
      ..pair.map(((_, caption)) => align(center, text(size: 9pt, caption))),
    ))
  }
  if section.signed { v(1fr); signature }
}

#if not report.sections.any(it => it.signed) { signature }
