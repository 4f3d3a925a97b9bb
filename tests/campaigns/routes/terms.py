"""The words in which rules and writes are stated."""

# "guest" has a guest's session; "player" holds the seat in question, and "teammate" another.
OWNER = {"owner"}
REFEREE = OWNER | {"co-referee"}
HOLDER = {"player"}
SEAT = REFEREE | HOLDER
WRITERS = SEAT | {"teammate"}
MEMBERS = WRITERS | {"spectator"}
ACCOUNTS = MEMBERS | {"stranger", "former player"}
ANYONE = ACCOUNTS | {"visitor", "guest"}

# With `ON_PAGE`, a write is laid over the page's own form that has the named field. `BEFORE` first
# puts the campaign in a state that allows it. The owner sends it, unless `BY` names another.
ON_PAGE, BEFORE, BY = "on page", "before", "by"
