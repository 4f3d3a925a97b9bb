// The referee's screen. Everything in `data` is shown as text; none of it is evaluated.
#import "style.typ": *
#let data = json(bytes(sys.inputs.data))

#set document(title: data.title, date: datetime.today())
#set text(font: body-fonts, fill: ink)
#set par(leading: 0.42em)
#set page(paper: data.paper, flipped: true, margin: (x: 10mm, top: 9mm, bottom: 13mm), footer: small[
  † A ruling, where the book is silent. ‡ Optional, and not part of Star Lite. § A table's own.
  Star Lite is a game by Fr. Dave; this screen is unofficial. #h(1fr) #context counter(page).display()
], footer-descent: 35%)
#show regex("[†‡]"): mark => text(fill: accent, mark)
#show "§": mark => super(typographic: false, size: 0.8em, text(fill: accent, mark))
#show regex("[^\s\u{200B}]{24,}"): word => word.text.clusters().join(sym.zws)

#let draw(part) = {
  let count = part.rows.first().len()
  let longest(n) = calc.max(..part.rows.map(row => row.at(n).len()))
  let widest = range(count).sorted(key: longest).last()
  let width(n) = {
    if longest(widest) < 9 { if n > 0 { 1fr } else { auto } } // all figures
    else if n == widest { 1fr } else if longest(n) > 26 { 0.42fr } else { auto }
  }
  block(below: 0.35em, display(size: 1.05em, fill: accent, part.title))
  block(below: 1.2em, table(columns: range(count).map(width), inset: (x: 0.35em, y: if count > 8 { 0.5em } else { 0.36em }),
    stroke: (_, y) => if y == 0 { (top: 0.8pt + accent) },
    fill: (_, y) => if calc.odd(y) { rgb("#f0ede4") },
    ..part.head.map(cell => text(fill: dim, size: 0.9em, cell)),
    ..part.rows.map(((first, ..rest)) => (strong(first), ..rest)).flatten()))
}

// The largest type in which everything fits, so that no house rule can make another page.
#let fitted(columns) = layout(room => {
  let body(size) = text(size: size, grid(columns: (1fr,) * columns.len(), gutter: 14pt,
    ..columns.map(parts => parts.map(draw).join())))
  let sizes = range(18).map(step => 12.5pt - step * 0.5pt)
  body(sizes.find(size => measure(body(size), width: room.width).height <= room.height or size == sizes.last()))
})

#for sheet in data.pages {
  pagebreak(weak: true)
  grid(rows: (24pt, 1fr),
    [#display(size: 15pt, sheet.title) #h(1fr) #display(size: 8pt, fill: accent, data.title)],
    fitted(sheet.columns))
}
