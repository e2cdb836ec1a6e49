"""Gives a command's function the options that the library defines for it."""

import functools
import inspect
import json
import keyword
import textwrap
import typing
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from . import _native

Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(frozen=True)
class Option:
    name: str
    """The name of the keyword argument, such as `for_` for the option `for`."""
    key: str
    """The name that `summary.json` uses."""
    help: str
    value: str
    """The type of the option's value, such as `int`, `path`, `input` or `node`."""
    is_repeatable: bool
    default: object


def _options(command: dict[str, Any]) -> dict[str, Option]:
    options = {}
    for option in command["options"]:
        name = option["name"] + "_" * keyword.iskeyword(option["name"])
        options[name] = Option(
            name=name,
            key=option["name"],
            help=option["help"],
            value=option["value"],
            is_repeatable=option["repeatable"],
            default=() if option["repeatable"] else option["default"],
        )
    return options


OPTIONS = {each["name"]: _options(each) for each in json.loads(_native.describe_commands())}
"""Each command's options by name."""

INHERITED = {"seed", "keep_repeats"}
"""The options that get no default, so that the values a database was opened with can apply."""


def command(name: str) -> Callable[[Function], Function]:
    """Decorates a function that ends in `**options: Unpack[SomeOptions]`.

    The function then refuses other keywords, gets the options' defaults, and lists them in `help`.
    """

    def decorate(function: Function) -> Function:
        return typing.cast(Function, _with_options(function, OPTIONS[name]))

    return decorate


def _with_options(function: Callable[..., Any], defined: dict[str, Option]) -> Callable[..., Any]:
    written = inspect.signature(function)
    *leading, keywords = written.parameters.values()
    (typed_dict,) = typing.get_args(keywords.annotation)

    options = [option for option in defined.values() if option.name in typed_dict.__annotations__]
    parameters = [_parameter(option, typed_dict) for option in options]
    signature = written.replace(parameters=leading + parameters)
    defaults = {option.name: option.default for option in options if option.name not in INHERITED}

    @functools.wraps(function)
    def checked(*positional: Any, **named: Any) -> Any:
        try:
            bound = signature.bind(*positional, **named)
        except TypeError as error:
            raise TypeError(f"{function.__name__}() {error}") from None

        return function(*bound.args, **(defaults | bound.kwargs))

    checked.__signature__ = signature  # type: ignore[attr-defined]
    checked.__doc__ = f"{inspect.getdoc(function)}\n\nArgs:\n" + "\n".join(map(_help, options))
    return checked


def _parameter(option: Option, typed_dict: Any) -> inspect.Parameter:
    is_required = option.name in typed_dict.__required_keys__
    return inspect.Parameter(
        option.name,
        inspect.Parameter.KEYWORD_ONLY,
        default=inspect.Parameter.empty if is_required else option.default,
        annotation=typed_dict.__annotations__[option.name],
    )


def _help(option: Option) -> str:
    line = f"{option.name}: {option.help}."
    return textwrap.fill(line, width=92, initial_indent=" " * 4, subsequent_indent=" " * 8)
