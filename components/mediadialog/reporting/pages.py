"""Rendering templates. Everything that a template prints is escaped."""

import operator
from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from mediadialog.statistics.bootstrap import Estimate
from mediadialog.statistics.paired import Change


def number(value: float | None, digits: int = 0, scale: float = 1) -> str:
    return "–" if value is None else f"{value * scale:,.{digits}f}".replace("-", "−")


def interval(estimate: Estimate | None, digits: int = 1, scale: float = 1) -> Markup:
    value, low, high = estimate or Estimate(None)
    if value is None or low is None:
        return Markup.escape(number(value, digits, scale))
    return Markup('{} <span class="interval">{} to {}</span>').format(
        *(number(v, digits, scale) for v in (value, low, high))
    )


def signed(percent: float | None) -> str:
    return ("+" if percent and percent > 0 else "") + number(percent, 1)


def change(found: Change | None) -> Markup:
    value, low, high = found.percent if found else Estimate(None)
    if low is None:
        return Markup.escape(signed(value))
    return Markup('{} <span class="interval">{} to {}</span>').format(*map(signed, (value, low, high)))


def clock(seconds: float | None) -> str:
    if seconds is None:
        return ""
    minutes, second = divmod(int(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02}:{second:02}" if minutes >= 60 else f"{minutes}:{second:02}"


def ending(text: str, length: int = 400) -> str:
    """A long turn's end, which is where its question usually is."""
    return text if len(text) <= length else "… " + text[-length:].partition(" ")[2]


def environment_of(package: str) -> Environment:
    return Environment(
        loader=PackageLoader(package), autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )


@cache
def _environment() -> Environment:
    environment = environment_of("mediadialog.reporting")
    environment.filters.update(number=number, interval=interval, clock=clock, ending=ending, suffixed=operator.add)
    environment.filters.update(signed=signed, change=change)
    return environment


def render(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(**values)
