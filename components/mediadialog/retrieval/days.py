"""Dates as numbers, for the ages of documents."""

import datetime
from pathlib import Path

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from mediadialog.workspace.tables import read_table

UNDATED = -(10**6)  # before any real day


def day_of(date: datetime.date | None) -> int:
    """Days since 1970, as Arrow counts them."""
    return (date - datetime.date(1970, 1, 1)).days if date else UNDATED


def read_days(documents: Path) -> NDArray[np.int32]:
    return read_table(documents, ["date"])["date"].cast(pa.int32()).fill_null(UNDATED).to_numpy()
