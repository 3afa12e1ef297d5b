"""The `validation` section of params.yaml."""

from mediadialog.workspace.settings import Settings, Share


class ValidationConfig(Settings):
    """The largest share of each kind of record that may be faulty."""

    files: Share = 0.1
    episodes: Share = 0.1
    turns: Share = 0.05
    articles: Share = 0.1
