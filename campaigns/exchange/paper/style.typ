// What the sheet and the screen have in common.
#let (ink, dim, accent, rule) = (rgb("#171c2e"), rgb("#565e75"), rgb("#8a5200"), rgb("#bdb8a8"))
#let body-fonts = ("Atkinson Hyperlegible Next", "Noto Sans")
#let display = text.with(font: ("Oxanium", "Noto Sans"), weight: "bold")
#let small = text.with(size: 8pt, fill: dim)
