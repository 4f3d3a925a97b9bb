// A site as an adventure. Everything in `data` is shown as text; none of it is evaluated.
#import "style.typ": *
#let data = json(bytes(sys.inputs.data))
#let site = data.pages.first()

#set document(title: data.title, date: datetime.today())
#set text(font: body-fonts, fill: ink)
#set par(leading: 0.42em, spacing: 0.55em)
#set page(paper: data.paper, margin: (x: 12mm, top: 11mm, bottom: 14mm), footer-descent: 35%, footer: small[
  Star Lite is a game by Fr. Dave. This adventure is unofficial, and its rules for exploring are ours.
  #h(1fr) #context counter(page).display()
])
#show regex("[^\s\u{200B}]{24,}"): word => word.text.clusters().join(sym.zws)

#let heading(words) = block(above: 1em, below: 0.4em, sticky: true, display(size: 1.08em, fill: accent, words))
#let entry((lead, words)) = par(hanging-indent: 0.8em)[#strong(lead) #words]

#let title = block(below: 0.7em, display(size: 19pt, data.title))
#let facts = site.facts.map(((label, words)) => heading(label) + words)
#let map(height) = align(center, {
  image("map.svg", width: 100%, height: height, fit: "contain")
  small(site.signs.map(((file, label)) => box[#box(image(file, width: 7pt), baseline: 1pt) #label]).join(h(1em)))
})
#let rooms = site.rooms.len()

// A long ship or a referee's own map goes across the page, and anything else beside its facts.
#let opening = if site.is_drawn_by_hand or facts.len() == 0 or (site.is_wide and rooms > 14) {
  title
  grid(columns: (1fr, 1fr, 1fr, 2fr).slice(0, facts.len()), gutter: 12pt, ..facts)
  map(if site.is_wide { 88mm } else { 125mm })
} else {
  let height = if site.is_wide { 62mm } else if rooms > 14 { 118mm } else { 84mm }
  grid(columns: (1fr, 2fr), gutter: 12pt, title + facts.join(), map(height))
}

#let key = {
  for room in site.rooms {
    block(breakable: room.text.len() > 600, above: 1em, {
      heading(room.heading)
      par(room.text)
      room.parts.map(entry).join()
    })
  }
  if site.wanderers.len() > 0 {
    heading("Wanderers")
    block(sticky: true, par(site.wandering))
    site.wanderers.map(entry).join()
  }
  if site.monsters.len() > 0 {
    heading("Monsters")
    site.monsters.map(entry).join()
  }
}

// The largest type in which the key fits one page, or else two. A longer one runs on.
// The factor allows for the gaps that whole rooms leave at the foot of each column.
#context {
  let (width, height) = (page.width - 24mm, page.height - 25mm)
  let pages(size) = {
    let top = measure(text(size: size, opening), width: width).height + 12pt
    (top + measure(text(size: size, key), width: (width - 24pt) / 3).height / 3 * 1.16) / height
  }
  let sizes = (10pt, 9.5pt, 9pt, 8.5pt, 8pt)
  set text(size: (sizes.find(size => pages(size) <= 1), sizes.find(size => pages(size) <= 2), 7.5pt).find(size => size != none))
  opening
  v(4pt)
  columns(3, gutter: 12pt, key)
}

#pagebreak()
#grid(rows: (32pt, 1fr),
  [#display(size: 19pt, data.title) #h(1fr) #small[The players' map]],
  align(center + horizon, image("handout.svg", width: 100%, height: 100%, fit: "contain")))
