"""What a person asked for that cannot be done, said in a sentence that names the cause and the way out."""


class Refusal(Exception):
    status = 422

    def __init__(self, sentence: str, field: str | None = None) -> None:
        super().__init__(sentence)
        self.field = field  # the control that the sentence belongs beside


class Forbidden(Refusal):
    status = 403


class NotFound(Refusal):
    status = 404


class TooLarge(Refusal):
    status = 413


class StoreFull(Refusal):
    status = 507


class Busy(Exception):
    """Not a Refusal: nothing is wrong with what was asked, so nothing may take it for an answer."""


class DatabaseBusyError(Busy):
    """The write lock was not acquired before the timeout. Nothing was written."""
