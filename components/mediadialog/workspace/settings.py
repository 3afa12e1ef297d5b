"""Typed settings: the base class of every section of params.yaml, and how they are read."""

import difflib
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any, TypeVar

import yaml
from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, create_model, model_validator

from mediadialog.workspace.errors import ParameterError


def _refuse_booleans(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError("expected a number, not true or false")
    return value


_NUMBER = BeforeValidator(_refuse_booleans)
Count = Annotated[int, Field(ge=0), _NUMBER]
Size = Annotated[int, Field(gt=0), _NUMBER]
Rate = Annotated[float, Field(gt=0, allow_inf_nan=False), _NUMBER]
Weight = Annotated[float, Field(ge=0, allow_inf_nan=False), _NUMBER]
Share = Annotated[float, Field(ge=0, le=1), _NUMBER]
# Row names become folder names, stage names and words of a shell command.
Name = Annotated[str, Field(pattern=r"^[A-Za-z][A-Za-z0-9_-]*$")]


class Settings(BaseModel):
    """Frozen, keyword-only settings that refuse unknown keys."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    @classmethod
    def unknown_key(cls, values: Mapping[Any, Any]) -> str | None:
        for key in values:
            if key not in cls.model_fields:
                close = difflib.get_close_matches(str(key), list(cls.model_fields), n=1)
                remedy = f"did you mean '{close[0]}'?" if close else f"use {', '.join(cls.model_fields)}"
                return f"unknown key '{key}'; {remedy}"
        return None

    @model_validator(mode="before")
    @classmethod
    def _name_unknown_keys(cls, values: Any) -> Any:
        if isinstance(values, Mapping) and (fault := cls.unknown_key(values)):
            raise ValueError(fault)
        return values


T = TypeVar("T")
SettingsT = TypeVar("SettingsT", bound=Settings)


def read_yaml(path: Path) -> dict[str, Any]:
    try:
        values = yaml.safe_load(path.read_bytes())
    except yaml.YAMLError as error:
        raise ParameterError(f"{path} is not valid YAML: {error}") from None
    if not isinstance(values, dict):
        raise ParameterError(f"{path} should hold sections of keys and values.")
    return values


def parse_settings(kind: type[SettingsT], values: Any) -> SettingsT:
    try:
        return kind.model_validate(values)
    except ValidationError as error:
        raise ParameterError("params.yaml: " + "; ".join(map(_describe, error.errors()[:4]))) from None


def read_section(params: Path, section: str, kind: type[T]) -> T:
    """For code that needs one section, and cannot import the classes of the rest."""
    fields: dict[str, Any] = {section: (kind, ...)}
    alone = create_model("Section", __base__=Settings, **fields)
    return getattr(parse_settings(alone, {section: read_yaml(params).get(section)}), section)


def _describe(fault: Mapping[str, Any]) -> str:
    key = ".".join(map(str, fault["loc"])) or "top level"
    message = fault["msg"].removeprefix("Value error, ")
    given = "" if isinstance(fault["input"], Mapping) else f" (got {fault['input']!r})"
    return f"{key}: {message}{given}"
