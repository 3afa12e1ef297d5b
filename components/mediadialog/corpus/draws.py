"""Random draws for one dialog, which depend on no other dialog."""

import numpy as np

from mediadialog.corpus.splits import stable_fraction


def random_for(*parts: object) -> np.random.Generator:
    return np.random.default_rng(int(stable_fraction(*parts) * 2**53))
