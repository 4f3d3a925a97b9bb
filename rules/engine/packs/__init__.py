"""Packs, which add to the book or amend it. `compiling.rulebook_of` is the way in."""
