"""Programs and models that PyPI does not carry, fetched once from conda-forge."""

import asyncio
from collections.abc import Sequence
from pathlib import Path

from mediadialog.workspace.errors import ServiceError
from mediadialog.workspace.locks import exclusive
from mediadialog.workspace.outputs import remove
from mediadialog.workspace.progress import note

# rattler is imported where it is used: that takes a while, and happens once on a machine.
_CHANNELS = ["conda-forge"]


def install_once(specs: Sequence[str], prefix: Path, *, dependencies: bool = True) -> Path:
    """Without `dependencies`, the one noarch package named is simply unpacked at `prefix`."""
    finished = prefix / ".installed"
    if finished.exists():
        return prefix
    with exclusive(prefix.with_name(f"{prefix.name}.lock"), waiting_for=f"the download of {specs[0]}"):
        if not finished.exists():
            note(f"Installing {', '.join(specs)} from conda-forge into {prefix}.")
            remove(prefix)
            try:
                asyncio.run(_install(specs, prefix) if dependencies else _unpack(specs[0], prefix))
            except Exception as error:  # rattler's errors share no base class
                raise ServiceError(f"Could not install {specs[0]} from conda-forge: {error}", passing=True) from error
            finished.touch()
    return prefix


async def _install(specs: Sequence[str], prefix: Path) -> None:
    from rattler import VirtualPackage, install, solve

    records = await solve(_CHANNELS, list(specs), virtual_packages=VirtualPackage.detect())
    downloads = prefix.with_name(f"{prefix.name}.downloads")
    await install(records, target_prefix=prefix, cache_dir=downloads, show_progress=False)
    remove(downloads)


async def _unpack(spec: str, prefix: Path) -> None:
    from rattler import Client, Gateway
    from rattler.package_streaming import download_and_extract

    found = await Gateway().query(_CHANNELS, ["noarch"], [spec], recursive=False)
    record = max((record for channel in found for record in channel), key=lambda r: r.build_number)
    await download_and_extract(Client(), record.url, prefix, record.sha256)
