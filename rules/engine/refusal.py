class Refusal(Exception):
    """Raised when something can't be done, for a reason that the user should read."""

    def __init__(self, message: str, field: str | None = None) -> None:
        super().__init__(message)
        self.field = field
