"""Reading a settings file as people save it, and naming its first fault in one line."""

import tomllib
from collections.abc import Callable
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar
from unicodedata import normalize

from pydantic import BaseModel, ValidationError

from whymove_base.text import decode

MAX_FILE_SIZE = 100_000

Model = TypeVar("Model", bound=BaseModel)


class SettingsError(ValueError):
    """A settings file cannot be read, or a setting is unknown or has a wrong value."""


def read_settings(path: Path, model: type[Model], parse: Callable[[str], Any] = tomllib.loads) -> Model:
    try:
        with path.open("rb") as file:
            if len(content := file.read(MAX_FILE_SIZE + 1)) > MAX_FILE_SIZE:
                raise SettingsError(f"a settings file has at most {MAX_FILE_SIZE:,} bytes")
        text = decode(content)
        # Text that was pasted from a page has no-break spaces and the like.
        values = parse("\n".join(normalize("NFKC", text).splitlines()))
        if not values or not isinstance(values, dict):
            raise SettingsError("it sets nothing")
        return checked(model, _with_plain_keys(values))
    except RecursionError:
        raise SettingsError(f"{path}: its brackets are nested too deeply") from None
    except OSError as error:
        raise SettingsError(f"{path}: {error.strerror}") from None
    except ValueError as error:
        raise SettingsError(f"{path}: {error}") from None


def plain_key(written: str) -> str:
    """Normalise a key, so that `Simulation-Depth` is `simulation_depth`."""
    return written.strip().lower().replace("-", "_")


def _with_plain_keys(value: Any) -> Any:
    if isinstance(value, list):
        return list(map(_with_plain_keys, value))
    if not isinstance(value, dict):
        return value
    plain = {}
    for key, entry in value.items():
        if plain_key(key) in plain:
            raise SettingsError(f"{plain_key(key)} is given twice")
        plain[plain_key(key)] = _with_plain_keys(entry)
    return plain


def checked(model: type[Model], values: dict[str, Any]) -> Model:
    """The model with these values. A ValueError from one of its validators is passed on in its own words."""
    try:
        return model.model_validate(values)
    except ValidationError as errors:
        error = errors.errors()[0]
    names = [part[:40] for part in error["loc"] if isinstance(part, str) and part != "[key]"]
    name = ".".join(names)
    if len(names) > 1 and isinstance(entry := error["loc"][1], int):
        name += f" in entry {entry + 1}"
    if error["type"] == "value_error":
        raise SettingsError(f"{name}: {error['ctx']['error']}".removeprefix(": "))
    if error["type"] == "missing":
        raise SettingsError(f"{name} is missing")
    if error["type"] != "extra_forbidden":
        wrong = error["msg"].removeprefix("Input ").partition(", unable")[0].partition(" or instance of")[0]
        raise SettingsError(f"{name}: {wrong[0].lower()}{wrong[1:]}, not {str(error['input'])[:40]!r}")
    known = list(model.model_fields)
    if len(names) > 1:
        advice = f"; put {names[-1]} above the first {names[0]}" if names[-1] in known else ""
        raise SettingsError(f"{names[-2]} takes no option {names[-1]!r}{advice}")
    close = get_close_matches(name, known, n=1)
    advice = f"did you mean {close[0]}?" if close else f"the options are {', '.join(known)}"
    raise SettingsError(f"unknown option {name!r}; {advice}")
