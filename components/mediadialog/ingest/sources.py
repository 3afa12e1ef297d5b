"""Raw material from this machine or from Kaggle."""

import os
import shutil
import sys
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path

from mediadialog.ingest.readers.files import MEDIA_SUFFIXES
from mediadialog.workspace.errors import InputError, ServiceError


def copy_local(path: Path, folder: Path) -> None:
    """A copy, never a link: DVC makes its outputs read-only, and these are the user's files."""
    if path.is_dir():
        if folder.resolve().is_relative_to(path.resolve()):
            raise InputError(f"The source {path} contains this workspace. Keep the two apart.")
        shutil.copytree(path, folder, ignore=partial(_not_copied, path.resolve()), copy_function=shutil.copyfile)
    elif path.is_file():
        folder.mkdir(parents=True)
        shutil.copyfile(path, folder / path.name)
    else:
        raise InputError(f"The source {path} does not exist. Correct its path in params.yaml.")


def _not_copied(source: Path, folder: str, names: list[str]) -> set[str]:
    """Hidden files, recordings, and links that lead back into the source or round in a circle."""
    links = {name: Path(os.path.realpath(link)) for name in names if (link := Path(folder, name)).is_symlink()}
    here = Path(folder).resolve()
    again = {name for name, real in links.items() if real.is_relative_to(source) or here.is_relative_to(real)}
    return again | {name for name in names if name.startswith(".") or name.endswith(MEDIA_SUFFIXES)}


def fetch_kaggle(handle: str, folder: Path) -> None:
    import kagglehub

    try:
        with redirect_stdout(sys.stderr):
            download = Path(kagglehub.dataset_download(handle))
    except Exception as error:  # kagglehub's errors share no base class
        status = getattr(getattr(error, "response", None), "status_code", None)
        raise ServiceError(
            f"Could not download {handle} from Kaggle: {error}. Log in as kagglehub describes, or download the zip "
            "yourself, make it the source's path and remove its kaggle key.",
            passing=status not in (401, 403),
        ) from None
    copy_local(download, folder)
