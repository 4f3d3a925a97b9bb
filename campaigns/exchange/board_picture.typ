// The roster as a picture, in the site's dark colours. One point is one pixel.
#let data = json(bytes(sys.inputs.data))
#let (background, panel, raised, line-colour) = ("#0b1020", "#131a30", "#1b2442", "#2b3659").map(rgb)
#let (dim, action, ready, resting, harm) = ("#9aa7c7", "#ffc24b", "#5fe0b0", "#b9a2ff", "#ff8585").map(rgb)
#let display = ("Oxanium", "Atkinson Hyperlegible Next", "Noto Sans")
#set page(width: data.size.at(0) * 1pt, height: data.size.at(1) * 1pt, margin: 0pt, fill: background)
#set text(font: ("Atkinson Hyperlegible Next", "Noto Sans"), size: 24pt, fill: rgb("#e9edf8"))

// Text that is too long is made smaller, so that nothing wraps or runs off the picture.
#let fitted(body) = layout(room => {
  let factor = calc.min(1, room.width / calc.max(measure(body).width, 1pt))
  scale(factor * 100%, reflow: true, box(width: measure(body).width + 1pt, body))
})

#let marks = (
  played: circle(radius: 9pt, fill: ready),
  failed: circle(radius: 8pt, stroke: 3pt + ready),
  playing: circle(radius: 9pt, stroke: 3pt + action),
  broke: rotate(45deg, square(size: 18pt, fill: action)),
  resting: rect(width: 36pt, height: 18pt, radius: 9pt, fill: resting),
  coming: rect(width: 36pt, height: 18pt, radius: 9pt, stroke: 2pt + resting),
  awaited: rect(width: 36pt, height: 18pt, radius: 9pt, stroke: (paint: resting, thickness: 2pt, dash: "dashed")),
  dead: text(fill: harm, weight: "bold", size: 32pt, "×"),
  retired: square(size: 16pt, fill: dim),
)
#let colours = (ready: ready, resting: resting, owed: action, dead: harm, retired: dim)
#let columns = 3 + data.numbers.len()

#place(dx: 40pt, dy: 34pt, block(width: 1120pt, stack(
  spacing: 18pt,
  fitted(text(font: display, fill: action, size: 26pt, tracking: 2pt, upper(data.name))),
  fitted(text(font: display, size: 42pt, data.headline)),
)))

#if data.rows.len() > 0 {
  place(dx: 40pt, dy: 136pt, block(width: 1120pt, fill: panel, radius: 16pt, inset: (x: 20pt, y: 10pt), grid(
    columns: (64pt, 1fr, 200pt, ..data.numbers.map(_ => 42pt)),
    rows: (36pt, 63pt),
    align: (x, _) => horizon + if x < 3 { left } else { center },
    fill: (x, y) => if y > 0 and x >= columns - data.ahead { raised },
    stroke: (_, y) => if y > 0 { (top: 1pt + line-colour) },
    [], [], [],
    ..data.numbers.map(number => text(size: 16pt, fill: dim, str(number))),
    ..data.rows.map(row => (
      image(bytes(row.emblem), format: "svg", width: 50pt),
      pad(right: 16pt, fitted(text(font: display, size: 28pt, row.name))),
      text(fill: colours.at(row.status), weight: "bold", row.state),
      ..row.marks.map(mark => marks.at(mark, default: circle(radius: 2pt, fill: line-colour))),
    )).flatten(),
  )))
}

#set text(size: 20pt, fill: dim)
#if data.more > 0 { place(bottom + left, dx: 40pt, dy: -22pt)[and #data.more more] }
#place(bottom + right, dx: -40pt, dy: -22pt, text(size: 16pt)[Star Lite · emblems from game-icons.net])
