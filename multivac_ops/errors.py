"""Failures that are explained to the user in one line."""


class MultivacError(Exception):
    """Something the user has to change. Trying again will not help."""


class UnavailableError(MultivacError):
    """A disk, a service or the network failed. Trying again may help."""


class UnreadableError(MultivacError):
    """One paper cannot be read. It is quarantined, with this message as the reason."""


class DamagedError(UnreadableError):
    """The file is not whole. A new download of it may be."""
