"""Errors that a user can act on."""

from typing import Literal

Culprit = Literal["team", "key"]
"""What must be changed before a retry can end differently."""


class FootnoteError(Exception):
    """Its message names the cause and the remedy, and is shown as it is, without a traceback."""

    fault: Culprit | None = None


class UnreadableFile(FootnoteError):
    """A file is scanned, locked, damaged, too large or of an unknown format."""


class SourceFailed(FootnoteError):
    """A page or an outside service gave no usable answer."""


class ModelFailed(FootnoteError):
    """A model gave no usable answer, and retrying will not help."""


class KeyRefused(ModelFailed):
    """The provider does not accept the API key."""

    fault = "key"


class StorageFailed(FootnoteError):
    """The database is out of reach, or its disk is full. The same call may work later."""


class NoEvidence(FootnoteError):
    """Research found nothing to cite. The message says what was searched."""


class LimitReached(FootnoteError):
    """A run, a visitor or the deployment has spent its budget."""


class NotFound(FootnoteError):
    """The thing does not exist, or belongs to someone else: the two are not told apart."""
