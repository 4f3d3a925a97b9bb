// The character sheet. Everything in `data` is shown as text; none of it is evaluated.
#import "style.typ": *
#import "markdown.typ": markdown
#let data = json(bytes(sys.inputs.data))

#set document(title: data.title, date: datetime.today())
#set text(font: body-fonts, size: 9.5pt, fill: ink)
#set par(leading: 0.5em, spacing: 0.7em)
#set page(paper: data.paper, margin: (x: 14mm, top: 13mm, bottom: 16mm), footer: small[
  † A ruling, where the book is silent. Star Lite is a game by Fr. Dave; this sheet is unofficial.
  #if data.pages.any(sheet => "emblem" in sheet) [Emblem: game-icons.net, CC BY 3.0.]
  #h(1fr) #context if counter(page).final().first() > 1 { counter(page).display() }
])
#show regex("[†§]"): mark => super(typographic: false, size: 0.85em, text(fill: accent, mark))
#show raw: set text(font: ("DejaVu Sans Mono", "Noto Sans"))
// A word too long for its line may break anywhere, rather than run off the page.
#show regex("[^\s\u{200B}]{24,}"): word => word.text.clusters().join(sym.zws)

#let section(name) = block(above: 11pt, below: 5pt, sticky: true, width: 100%,
  stroke: (bottom: 0.8pt + accent), inset: (bottom: 3.5pt),
  display(size: 9pt, fill: accent, tracking: 1pt, upper(name)))

#let panel(body, ..style) = block(width: 100%, stroke: 0.6pt + rule, radius: 4pt, inset: 6pt, body, ..style)
#let tile(name, value) = panel(inset: (x: 2pt, y: 6pt),
  align(center, stack(spacing: 5pt, box(height: 12pt, display(size: 16pt, value)), small(name))))
#let lines(count) = stack(..range(count).map(_ => block(width: 100%, height: 17pt, stroke: (bottom: 0.5pt + rule))))

#let emblem(sheet) = if "portrait" in sheet {
  box(clip: true, radius: 6pt, image(sheet.portrait, width: 60pt, alt: "Portrait"))
} else {
  image(sheet.emblem, width: 48pt, alt: "Emblem")
}

#let vitals(sheet) = {
  grid(columns: (1fr,) * 6, gutter: 5pt, ..sheet.tiles.map(pair => tile(..pair)))
  v(-2pt)
  grid(columns: (1fr,) * 6, gutter: 5pt,
    tile("Max hit points", sheet.at("max_hp", default: "")),
    grid.cell(colspan: 2, tile("Hit points now" + sheet.at("hp_now", default: ""), "")),
    ..sheet.defense.map(((kind, value, _)) => tile(kind + " Defense", value)))
}

#let sanity(sheet) = block(breakable: false, above: 11pt, {
  let now = sheet.at("standing", default: ("", "", ""))
  section("Sanity")
  grid(columns: (1fr, 1.3fr, 1fr, 2.5fr), gutter: 5pt, align: horizon,
    ..("Streak", "Sessions to rest", "Successes").zip(now).map(((name, value)) => tile(name + value, "")),
    pad(left: 5pt, sheet.reminders.sanity))
})

// One face for the whole name, even where the display face lacks some of its letters.
#let title(name) = display(
  size: if name.clusters().len() > 32 { 14pt } else { 22pt },
  ..if name.contains(regex("[^\u{20}-\u{17F}\u{2010}-\u{201F}]")) { (font: "Noto Sans") },
  name)

#let actions(group) = {
  section(group.heading)
  table(columns: (26pt, 1fr, auto), align: (right, left, right), inset: (x: 3pt, y: 4pt),
    stroke: (_, y) => if y > 0 { (top: 0.4pt + rule) },
    ..group.rows.map(row => (
      display(size: 12pt, row.bonus),
      table.cell(breakable: false)[*#row.name* #h(4pt) #small(row.terms) #if row.detail != "" [\ #text(size: 8.5pt, row.detail)]],
      small(row.chance),
    )).flatten())
}

#let filled(sheet) = {
  grid(columns: (auto, 1fr, auto), gutter: 10pt, align: horizon, emblem(sheet),
    stack(spacing: 7pt, title(sheet.name), text(fill: dim, sheet.description)),
    display(fill: accent, tracking: 2pt)[STAR LITE])
  vitals(sheet)
  small[*Hit points:* #sheet.hp. *Melee* #sheet.melee, *ranged* #sheet.ranged. #sheet.defense.map(((kind, _, terms)) => [*#kind:* #terms.]).join(" ")]
  parbreak()
  small(sheet.reminders.rolling)
  let (..wide, expertise) = sheet.actions
  wide.map(actions).join()
  if sheet.gear.len() == 0 { actions(expertise) } else {
    block(above: 11pt, grid(columns: (1fr, 1fr), gutter: 14pt,
      actions(expertise), { section("Gear"); text(size: 8.5pt, list(..sheet.gear)) }))
  }
  sanity(sheet)
  if sheet.own_rules != "" { small(sheet.own_rules) }
  if sheet.quirks.len() > 0 { section("Quirks"); sheet.quirks.join("; ") }
  for (heading, tree) in sheet.sections { section(heading); markdown(tree) }
}

#let blank(sheet) = {
  let field(name) = stack(spacing: 3pt, lines(1), small(name))
  grid(columns: (3fr, 2fr, auto), gutter: 10pt, field("Name"), field("Player"), display(fill: accent, tracking: 2pt)[STAR LITE])
  grid(columns: (3fr, 2fr, 1fr, 3fr), gutter: 10pt, ..("Archetype and species", "Class", "Level", "Expertise and specialization").map(field))
  v(3pt)
  vitals(sheet)
  small(sheet.reminders.rolling)
  for (heading, count) in (("Attacks", 3), ("Powers and abilities", 5), ("Expertise", 4)) {
    section(heading)
    grid(columns: (32pt, 1fr), gutter: 8pt, lines(count), lines(count))
  }
  sanity(sheet)
  grid(columns: (1fr, 1fr), gutter: 14pt, inset: (top: 6pt),
    [#section("Gear and credits") #lines(9)], [#section("Quirks and notes") #lines(9)])
}

#for sheet in data.pages {
  pagebreak(weak: true)
  if sheet.blank { blank(sheet) } else { filled(sheet) }
}
