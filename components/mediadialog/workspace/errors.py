"""Failures that a user can put right. The command line shows them without a traceback."""

SERVICE_FAILED = 3
TRY_AGAIN = 75  # EX_TEMPFAIL


class MediaDialogError(Exception):
    """A failure whose message names the cause and the remedy. `status` is the command's exit status."""

    status = 2


class InputError(MediaDialogError):
    """A file or record cannot be used."""


class ParameterError(MediaDialogError):
    """A setting is unknown or has a bad value."""


class ServiceError(MediaDialogError):
    """A server, disk, download or child process failed. A `passing` failure is worth another try."""

    def __init__(self, message: str, *, passing: bool = False) -> None:
        super().__init__(message)
        self.passing = passing
        self.status = TRY_AGAIN if passing else SERVICE_FAILED
