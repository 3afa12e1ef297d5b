"""Which writer runs a model that the user names."""

import hashlib
from pathlib import Path

from safetensors.numpy import load_file

from mediadialog.suggestion.int8_writer import Int8Writer
from mediadialog.suggestion.records import Writer
from mediadialog.workspace.locks import exclusive
from mediadialog.workspace.paths import cache_folder

DEFAULT_MODEL = "HuggingFaceTB/SmolLM2-360M-Instruct"
SHIPPED_ADAPTER = Path(__file__).with_name("shipped")
_GRAPH_VERSION = 2  # raise it when the graph's inputs, outputs or arithmetic change


def open_writer(model: str | None) -> Writer:
    """`model` is a name on the hub or a folder. None is the shipped adapter on its base."""
    adapter = None if model else SHIPPED_ADAPTER
    name = model or DEFAULT_MODEL
    folder = converted(name, adapter)
    if folder.exists():
        critic = load_file(adapter / "critic.safetensors")["weights"] if adapter else None
        return Int8Writer(f"{name} with mediadialog's adapter" if adapter else name, folder, critic)
    from mediadialog.suggestion.stock_writer import StockWriter  # needs torch

    return StockWriter(name, folder.name)


def converted(name: str, adapter: Path | None) -> Path:
    """Where the model is kept in int8. For a family that we cannot convert, nothing is there."""
    folder = cache_folder() / "writers" / version_of(name, adapter)
    if not folder.exists():
        from mediadialog.suggestion.conversion import convert_model  # needs torch

        with exclusive(folder.with_suffix(".lock"), waiting_for=f"another conversion of {name}"):
            if not folder.exists():
                convert_model(name, adapter, folder)
    return folder


def version_of(name: str, adapter: Path | None = None) -> str:
    """A model on the hub counts by its name, and a folder by the state of its files."""
    files = sorted(path.resolve() for path in Path(name).glob("*") if path.is_file())
    states = [(path, path.stat().st_size, path.stat().st_mtime_ns) for path in files]
    digest = hashlib.sha256(ascii((_GRAPH_VERSION, states or name)).encode())
    if adapter:
        digest.update((adapter / "adapter_model.safetensors").read_bytes())
    return digest.hexdigest()[:12]
