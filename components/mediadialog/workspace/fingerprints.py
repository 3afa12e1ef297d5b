"""What decides a stage's output, apart from its data and parameters: the code that it reaches, and its libraries."""

import hashlib
import re
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from importlib.metadata import packages_distributions, version
from pathlib import Path
from typing import NamedTuple, TypedDict

from mediadialog.workspace.definitions import EFFECTS, Definition, Module, parse_module

# These move, store or show values, and decide none. Any other library that a stage uses counts.
_PLUMBING = {
    *("dvclive", "filelock", "httpx", "huggingface_hub", "kagglehub", "opensearchpy", "platformdirs", "pyarrow"),
    *("pydantic", "rattler", "safetensors", "tenacity", "threadpoolctl", "tqdm", "typing_extensions", "yaml"),
}
WORKS_THROUGH = {"transformers": ["tokenizers"], "spacy": ["thinc"]}
_TEMPLATE_COMMENT = re.compile(rb"(?s)(?m:^[ \t]*\{#(?:(?!#\}).)*#\}\n)|\{#.*?#\}")


class Fingerprint(TypedDict):
    code: str
    libraries: dict[str, str]


class Name(NamedTuple):
    module: str
    definition: str


class Code:
    """The source of one package. It is read and never imported, so a fingerprint takes no model library."""

    def __init__(self, package: Path) -> None:
        self._package = package
        self._paths = {
            ".".join(path.relative_to(package.parent).with_suffix("").parts).removesuffix(".__init__"): path
            for path in package.rglob("*.py")
        }
        # Stages share most of their code.
        self._module, self._leads_to = cache(self._read_module), cache(self._next_steps)

    def fingerprint(self, roots: Iterable[str]) -> Fingerprint:
        """Of all that the dotted names `roots` lead to."""
        reached, foreign = self.reach(roots)
        digest = hashlib.sha256()
        for name in sorted(reached):
            if (definition := self._definition(name)).text != "[]":
                digest.update(repr((name, definition.text, sorted(self._targets(name)))).encode())
        for path in self.data_files(reached):
            content = _TEMPLATE_COMMENT.sub(b"", path.read_bytes()) if path.suffix == ".html" else path.read_bytes()
            digest.update(path.relative_to(self._package).as_posix().encode() + content)
        return {"code": digest.hexdigest(), "libraries": _versions(foreign)}

    def reach(self, roots: Iterable[str]) -> tuple[set[Name], set[str]]:
        """The package's own definitions, and the other packages that they use."""
        reached, foreign = set[Name](), set[str]()
        waiting = {name for root in roots for name in self._resolve(root)}
        while waiting:
            reached.add(name := waiting.pop())
            names, packages = self._leads_to(name)
            waiting |= names - reached
            foreign |= packages
        return reached, foreign

    def _next_steps(self, name: Name) -> tuple[set[Name], set[str]]:
        targets = [*self._targets(name), f"{name.module}.{EFFECTS}"]
        if name.definition == EFFECTS:  # importing a module runs the effects of all that it imports
            imported = filter(None, map(self._module_of, self._module(name.module).imports.values()))
            targets += [f"{module}.{EFFECTS}" for module in imported]
        packages = {target.partition(".")[0] for target in targets} - {self._package.name}
        return {found for target in targets for found in self._resolve(target)}, packages

    def data_files(self, reached: set[Name]) -> list[Path]:
        """The templates and weights that the code names, by file or by folder, and those that these name in turn."""
        subjects = {self._paths[name.module].parent for name in reached} - {self._package}
        nearby = {path for folder in subjects for pattern in ("*", "*/*") for path in folder.glob(pattern)}
        data = [path for path in nearby if path.is_file() and path.suffix not in (".py", ".pyc", ".md")]
        named = {string for name in reached for string in self._definition(name).strings}
        found = [path for path in data if path.name in named or _data_folder(path) in named]
        for page in found:
            text = page.read_text(encoding="utf-8") if page.suffix == ".html" else ""
            found += [path for path in data if f'"{path.name}"' in text and path not in found]
        return sorted(found)

    def _targets(self, name: Name) -> Iterator[str]:
        """What a definition uses, by full dotted names. A local name that hides a global one errs towards a rerun."""
        module, definition = self._module(name.module), self._definition(name)
        for use in definition.uses:
            head, dot, rest = use.partition(".")
            yield from (f"{target}{dot}{rest}" for alias, target in definition.imports if alias == head)
            if head in module.imports:
                yield f"{module.imports[head]}{dot}{rest}"
            elif head in module.statements:
                yield f"{name.module}.{head}"
            elif head == "parameters" and rest:  # a stage is given every section, and depends on those that it reads
                yield f"{self._package.name}.parameters.Parameters:{rest.partition('.')[0]}"

    def _resolve(self, target: str) -> Iterator[Name]:
        if not (module := self._module_of(target)):
            return
        source, wanted = self._module(module), target[len(module) + 1 :].partition(".")[0].replace(":", ".")
        if not wanted:  # a module handed over whole, as to a template
            yield from (Name(module, definition) for definition in source.statements)
        elif wanted in source.imports:
            yield from self._resolve(source.imports[wanted])
        else:
            yield Name(module, wanted)

    def _module_of(self, target: str) -> str | None:
        parts = target.split(".")
        prefixes = (".".join(parts[:length]) for length in range(len(parts), 1, -1))
        own = parts[0] == self._package.name
        return next((prefix for prefix in prefixes if own and prefix in self._paths), None)

    def _read_module(self, module: str) -> Module:
        return parse_module(self._paths[module].read_bytes())

    def _definition(self, name: Name) -> Definition:
        return self._module(name.module).definition(name.definition)


def _data_folder(path: Path) -> str | None:
    return None if (path.parent / "__init__.py").exists() else path.parent.name


def release_of(distribution: str) -> str:
    """Without a build's tag, such as torch's `+cpu`."""
    return version(distribution).partition("+")[0]


_distributions = cache(packages_distributions)


def _versions(packages: set[str]) -> dict[str, str]:
    deciding = packages - _PLUMBING - sys.stdlib_module_names
    deciding |= {other for package in deciding for other in WORKS_THROUGH.get(package, ())}
    names = {name for package in deciding for name in _distributions().get(package, ())}
    return {name.lower(): release_of(name) for name in sorted(names, key=str.lower)}
