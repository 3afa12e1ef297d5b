"""Raw material from this machine or from Kaggle."""

import shutil
import sys
from contextlib import redirect_stdout
from pathlib import Path

from mediadialog.ingest.readers.files import MEDIA_SUFFIXES
from mediadialog.workspace.errors import InputError, ServiceError

NO_PATH = "data/none"


def copy_local(path: Path, folder: Path) -> None:
    """A copy, never a link: DVC makes its outputs read-only, and these are the user's files."""
    if path.is_dir():
        if folder.resolve().is_relative_to(path.resolve()):
            raise InputError(f"The source {path} contains this workspace. Keep the two apart.")
        shutil.copytree(
            path,
            folder,
            ignore=shutil.ignore_patterns(".*", *(f"*{suffix}" for suffix in MEDIA_SUFFIXES)),
            copy_function=shutil.copyfile,
        )
    elif path.is_file():
        folder.mkdir(parents=True)
        shutil.copyfile(path, folder / path.name)
    else:
        raise InputError(f"The source {path} does not exist. Correct its path in params.yaml.")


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
