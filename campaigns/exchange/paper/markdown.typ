// Draws the tree that `presenters.markdown.as_tree` makes of a note.
#import "style.typ": *

#let most-columns = 10 // More than this don't fit across a page.
#let alignments = (left: left, center: center, right: right)

// The tick is drawn, since no font of ours has one.
#let task-box(done) = box(width: 8pt, height: 8pt, baseline: 1pt, stroke: 0.6pt + ink, radius: 1pt,
  if done {
    curve(stroke: 1.1pt + ink, curve.move((1.6pt, 4.2pt)), curve.line((3.3pt, 6.2pt)), curve.line((6.5pt, 1.8pt)))
  })

#let is-task(item) = {
  let node = item
  while node.children.len() > 0 and node.type != "bullet_list" { node = node.children.first() }
  node.type == "task_box"
}

#let length(node) = node.text.len() + node.children.map(length).sum(default: 0)

// A table that is too wide goes on underneath. Its first column and its heading are repeated only
// when they are short, since long ones could fill every page.
#let tabulate(node, draw) = {
  let rows = node.children.map(part => part.children).join().map(row => row.children)
  let repeated = if rows.all(row => length(row.first()) < 60) { (0,) } else { () }
  let others = range(repeated.len(), rows.first().len())
  for chosen in if others == () { ((),) } else { others.chunks(most-columns - repeated.len()) } {
    let columns = repeated + chosen
    let cells(row) = columns.map(column => draw(row.at(column)))
    // In a narrow column, a shorter word than usual must be able to break.
    let longest = calc.floor(70 / columns.len())
    show regex("[^\s\u{200B}]{" + str(longest + 1) + ",}"): word => word.text.clusters().chunks(longest).map(array.join).join(sym.zws)
    block(spacing: 0.8em, table(
      columns: columns.len(),
      align: columns.map(column => alignments.at(rows.first().at(column).at("align", default: "left"))),
      inset: (x: 4pt, y: 3.5pt),
      stroke: 0.4pt + rule,
      table.header(repeat: rows.first().map(length).sum() < 300, ..cells(rows.first())),
      ..rows.slice(1).map(cells).join(default: ()),
    ))
  }
}

#let markdown(node) = {
  let kind = node.type
  if kind == "table" { return tabulate(node, markdown) }
  let parts = node.children.map(markdown)
  let body = if parts.len() > 0 { parts.join() } else { node.text }
  if kind == "paragraph" { block(body, spacing: 0.8em) }
  else if kind == "notice" { block(small(body), spacing: 0.8em) }
  else if kind == "heading" { block(strong(body), sticky: true, spacing: 0.8em) }
  else if kind in ("strong", "th") { strong(body) }
  else if kind == "em" { emph(body) }
  else if kind == "s" { strike(body) }
  else if kind == "task_box" { task-box(node.done) }
  else if kind == "bullet_list" and node.children.all(is-task) { list(marker: none, body-indent: 0pt, ..parts) }
  else if kind == "bullet_list" { list(..parts) }
  else if kind == "ordered_list" { enum(start: if node.text == "" { 1 } else { int(node.text) }, ..parts) }
  else if kind == "blockquote" { block(stroke: (left: 1pt + rule), inset: (left: 6pt), body) }
  else if kind == "link" { [#parts.join() #small[(#node.text)]] }
  else if kind == "code_inline" { raw(node.text) }
  else if kind in ("fence", "code_block") { raw(node.text.trim(at: end), block: true) }
  else if kind in ("softbreak", "hardbreak") { linebreak() }
  else if kind == "hr" { line(length: 100%, stroke: 0.5pt + rule) }
  else { body }
}
