"""The exceptions. A message names the place, the cause and, where there is one, the remedy."""


class Error(Exception):
    """The base of moveweave's errors."""


class UsageError(Error, ValueError):
    """An option is wrong, or does not suit the games."""


class InputError(Error, ValueError):
    """The input has no usable game, or it has a bad game and `strict` is set."""


class FileError(Error, OSError):
    """Reading or writing failed, or was refused because it would destroy something."""


class NotFoundError(FileError, FileNotFoundError):
    """An input does not exist."""


class NumericalError(Error, ArithmeticError):
    """A solver did not converge, or would not fit in memory."""


class EngineError(Error, RuntimeError):
    """An engine is missing, has stopped, does not answer, or answers nonsense."""


class InputWarning(UserWarning):
    """Games were skipped or left out, or a file is damaged. `quiet=True` silences the warning."""


# Tracebacks should show the names that users import.
for _class in (Error, *Error.__subclasses__(), NotFoundError, InputWarning):
    _class.__module__ = "moveweave"
