"""A module's source as its top-level definitions, without what cannot change a result."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

EFFECTS = "<effects>"

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_NO_EFFECT: dict[str, tuple[type, ...]] = {"annotation": (ast.arg,), "returns": _FUNCTIONS, "kind": (ast.Constant,)}


class Definition(NamedTuple):
    """`uses` holds dotted names as written, and `imports` each name that it imports itself, with the full one."""

    text: str
    uses: set[str]
    strings: set[str]
    imports: set[tuple[str, str]]


@dataclass(frozen=True, eq=False)
class Module:
    """Statements that bind no name are under EFFECTS, and a class's members are also under `Class.member`."""

    statements: dict[str, list[ast.stmt]]
    imports: dict[str, str]

    @cache  # noqa: B019 - modules are themselves cached
    def definition(self, name: str) -> Definition:
        statements = self.statements.get(name, [])
        nodes = [node for statement in statements for node in _walk(statement)]
        inner = {id(node.value) for node in nodes if isinstance(node, ast.Attribute)}
        return Definition(
            _text(statements),
            {dotted for node in nodes if id(node) not in inner and (dotted := _dotted(node))},
            {node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)},
            {binding for node in nodes for binding in _bindings(node)},
        )


@cache
def parse_module(source: bytes) -> Module:
    module = Module(defaultdict(list), {})
    for statement in ast.parse(source).body:
        if isinstance(statement, ast.Import | ast.ImportFrom):
            module.imports.update(_bindings(statement))
        elif not _is_idle(statement):
            for name in _bound(statement) or [EFFECTS]:
                module.statements[name].append(statement)
        if isinstance(statement, ast.ClassDef):
            for member in statement.body:
                for name in _bound(member):
                    module.statements[f"{statement.name}.{name}"].append(member)
    return module


def _bound(statement: ast.stmt) -> list[str]:
    """No names for a statement that may do anything else, such as set an item of another module's dictionary."""
    if isinstance(statement, (*_FUNCTIONS, ast.ClassDef)):
        return [statement.name]
    if not isinstance(statement, ast.Assign | ast.AnnAssign):
        return []
    targets = statement.targets if isinstance(statement, ast.Assign) else [statement.target]
    nodes = [node for target in targets for node in ast.walk(target)]
    changes_another = any(isinstance(node, ast.Attribute | ast.Subscript) for node in nodes)
    return [] if changes_another else [node.id for node in nodes if isinstance(node, ast.Name)]


def _bindings(node: ast.AST) -> Iterator[tuple[str, str]]:
    if isinstance(node, ast.ImportFrom):
        yield from ((alias.asname or alias.name, f"{node.module}.{alias.name}") for alias in node.names)
    elif isinstance(node, ast.Import):
        for alias in node.names:
            root = alias.name.partition(".")[0]
            yield (alias.asname, alias.name) if alias.asname else (root, root)


def _dotted(node: ast.AST) -> str | None:
    if isinstance(node, ast.Attribute):
        owner = _dotted(node.value)
        return owner and f"{owner}.{node.attr}"
    return node.id if isinstance(node, ast.Name) else None


def _is_idle(node: object) -> bool:
    """A docstring, or imports for the type checker."""
    if isinstance(node, ast.If):
        return _dotted(node.test) == "TYPE_CHECKING" and not node.orelse
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _fields(node: ast.AST) -> Iterator[tuple[str, object]]:
    """Empty fields are left out, since each Python adds some; so are the empty parts that some put in f-strings."""
    for name, value in sorted(ast.iter_fields(node)):
        if isinstance(value, list):
            value = [item for item in value if not _is_idle(item)]
            if isinstance(node, ast.JoinedStr):
                value = [part for part in value if not (isinstance(part, ast.Constant) and part.value == "")]
        if value is not None and value != [] and not isinstance(node, _NO_EFFECT.get(name, ())):
            yield name, value


def _walk(node: object) -> Iterator[ast.AST]:
    if isinstance(node, ast.AST):
        yield node
        node = [value for _, value in _fields(node)]
    for item in node if isinstance(node, list) else ():
        yield from _walk(item)


def _text(node: object) -> str:
    if isinstance(node, ast.AST):
        return f"{type(node).__name__}({','.join(f'{name}={_text(value)}' for name, value in _fields(node))})"
    return f"[{','.join(map(_text, node))}]" if isinstance(node, list) else ascii(node)
