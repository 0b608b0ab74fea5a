// Lays out the blocks of engine/results/blocks.py. All text arrives as JSON strings.
#let report = json(bytes(sys.inputs.report))
#let colour = report.colours.pairs().map(((name, hex)) => (name, rgb(hex))).to-dict()
#let prose(body) = { show regex("\d+ %"): box; body }
#let muted(body) = text(size: 8pt, fill: colour.muted, body)

// Below 1, the report is set closer, to draw a nearly empty last page back.
#let room = float(sys.inputs.room)

#set document(title: report.title)
#set text(font: report.fonts, size: 9.5pt, fill: colour.ink, lang: "en", ligatures: false)
#set par(leading: 0.55em * calc.sqrt(room))
#set block(spacing: 12pt * room)
#let chapters = report.sections.map(it => it.chapter).filter(it => it != "").dedup()
#let joined(..parts) = parts.pos().filter(it => it != "").join(" · ")

#set page(
  paper: report.paper,
  margin: (x: 0.75in, top: 0.85in * calc.sqrt(room), bottom: 0.8in * calc.sqrt(room)),
  header: context if here().page() > 1 {
    block(width: 100%, inset: (bottom: 5pt), stroke: (bottom: 0.5pt + colour.rule), muted(grid(
      columns: (auto, 1fr), column-gutter: 0.3in, align: (left, right),
      strong(report.firm), joined(report.site, report.client),
    )))
  },
  footer: context muted[
    #joined(report.title, report.maker)
    #h(1fr) Page #counter(page).display("1 of 1", both: true)
  ],
)
#show heading: it => block(above: 17pt * room, below: 9pt * room, sticky: true, text(
  size: if it.level == 1 and chapters != () { 18pt } else { 13.5pt },
  fill: if it.level == 1 { colour.estimated } else { colour.ink }, it.body,
))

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
    inset: (x: 5pt, y: 3.2pt * calc.max(room, 0.8)),
    stroke: (_, y) => (bottom: if y == 0 and not labelled { 0.7pt + colour.muted } else { 0.4pt + colour.rule }),
    ..if not labelled { (table.header(..it.headers.map(strong)),) },
    ..it.cells.enumerate().map(((at, words)) => {
      let column = calc.rem(at, count)
      let (first, ..rest) = words.split("\n")
      let sums = it.total and at >= it.cells.len() - count
      // Under a figure stands its range, and under a title its explanation.
      let below = if it.right.at(column) { muted } else if sums { strong } else { body => body }
      table.cell(fill: if sums { colour.panel }, breakable: words.len() > 600, {
        if sums or it.titled.at(column) { strong(first) } else { first }
        for line in rest { linebreak(); below(line) }
      })
    }),
  )
}

#let picture(svg, ..size) = image(bytes(svg), format: "svg", fit: "contain", ..size)

#let render(it) = if it.kind == "Headline" {
  block(breakable: false, {
    grid(
      columns: (1fr,) * calc.max(it.figures.len(), 2), gutter: 10pt,
      ..it.figures.enumerate().map(((index, one)) => figure-card(one, index == 0)),
    )
    if it.sentence != "" { block(text(size: 10.5pt, prose(it.sentence))) }
  })
} else if it.kind == "Message" {
  if it.level == "warning" {
    block(width: 100%, inset: 6pt, above: 5pt, below: 5pt, fill: colour.warning_paper,
      stroke: (left: 2pt + colour.warning), prose(it.text))
  } else if it.level == "small" {
    block(spacing: 7pt, text(size: 8.5pt, fill: colour.muted, prose(it.text)))
  } else { block(spacing: 9pt, prose(it.text)) }
} else if it.kind == "Subheading" {
  block(above: 13pt, below: 6pt, sticky: true, text(size: 10.5pt, weight: "bold", it.text))
} else if it.kind == "Pictures" {
  for trio in it.pictures.chunks(3) {
    block(breakable: false, grid(
      columns: (1fr,) * 3, column-gutter: 0.15in, row-gutter: 5pt,
      ..trio.map(((svg, _)) => picture(svg, width: 100%, height: 1.7in)), ..([],) * (3 - trio.len()),
      ..trio.map(((_, caption)) => align(center, text(size: 8.5pt, caption))),
    ))
  }
} else if it.kind == "Chart" {
  block(breakable: false, {
    caption(it.title)
    image(bytes(it.svg), format: "svg", width: 100% * calc.sqrt(room), alt: it.title)
    footnote-of(it.note)
  })
} else {
  block(breakable: it.cells.len() > 14 * it.right.len() or it.cells.join("", default: "").len() > 900, {
    caption(it.title)
    data-table(it)
    footnote-of(it.note)
  })
}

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
  block(above: 36pt * room, breakable: false, grid(
    columns: (2fr, 1fr), column-gutter: 0.4in, inset: (top: 4pt), stroke: (top: 0.5pt + colour.muted),
    muted[Auditor's signature#if signer != () [: #signer.join(", ")]], muted[Date],
  ))
}

// A new page, unless this one has hardly begun: what ran over would stand on it alone.
#let fresh-page = {
  block(height: 64%, above: 36pt, below: 0pt, breakable: false)
  v(-64% - 17pt * room)
}

#if report.cover {
  page(header: none, footer: none, {
    letterhead(0.8in)
    v(1.6fr)
    block(text(size: 15pt, fill: colour.estimated, weight: "bold", report.title))
    block(above: 16pt, text(size: 30pt, weight: "bold", report.site))
    block(width: 100%, above: 24pt, inset: (y: 16pt), stroke: (y: 0.7pt + colour.estimated), text(
      size: 12pt, details(1, 11pt, report.details),
    ))
    v(1fr)
    show outline.entry: set block(above: 8pt)
    text(size: 10.5pt, outline(title: none, depth: 1))
    v(1fr)
  })
} else {
  letterhead(0.5in)
  block(text(size: 20pt, weight: "bold", fill: colour.estimated, report.title))
  if report.site != "" { block(above: 10pt, text(size: 13pt, weight: "bold", report.site)) }
  block(width: 100%, above: 10pt, inset: (y: 7pt), stroke: (y: 0.5pt + colour.rule),
    details(2, 6pt, report.details))
}

#for (index, section) in report.sections.enumerate() {
  let opens = section.chapter != "" and (index == 0 or report.sections.at(index - 1).chapter != section.chapter)
  if index > 0 and opens { pagebreak(weak: true) } else if index > 0 and section.page { fresh-page }
  if opens { heading(section.chapter) }
  heading(level: if section.chapter == "" { 1 } else { 2 }, section.title)
  // The section's own heading, and the next, count as subheadings here.
  let kinds = ("Subheading", ..section.rows.map(row => row.blocks.first().kind), "Subheading")
  for (at, row) in section.rows.enumerate() {
    let body = if row.half {
      let short = row.blocks.all(it => it.at("cells", default: ()).len() < 90)
      block(breakable: not short, grid(
        columns: (1fr, 1fr), column-gutter: 0.2in, ..row.blocks.map(render),
      ))
    } else { render(row.blocks.first()) }
    // The signature does not stand alone on a page, nor a heading with just its opening sentence.
    let last = index + 1 == report.sections.len() and at + 1 == section.rows.len()
    let leads = kinds.at(at) == "Subheading" and kinds.at(at + 1) == "Message" and kinds.at(at + 2) != "Subheading"
    let sticks = leads or (last and row.blocks.all(it => it.kind != "Table"))
    if sticks { block(sticky: true, width: 100%, body) } else { body }
  }
  if section.signed { signature }
}

#if not report.sections.any(it => it.signed) { signature }
#context [#metadata((page: here().page(), filled: here().position().y / page.height)) <end>]
