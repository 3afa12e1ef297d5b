"""Evidently's page, made safe to open."""

import re

# Evidently writes its data into a script as plain JSON, where a name holding `</script>` would end the script.
_DATA = re.compile(r"^    var \w+ = \{.*\};$", re.MULTILINE)
_POLICY = (
    "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval'; style-src 'unsafe-inline'; "
    "img-src data: blob:; font-src data:"
)


def sealed(page: str) -> str:
    """The page with its data kept as text, and with the network closed to it."""
    page = _DATA.sub(lambda line: line[0].replace("<", r"\u003c"), page)
    return page.replace("<head>", f'<head><meta http-equiv="Content-Security-Policy" content="{_POLICY}">', 1)
