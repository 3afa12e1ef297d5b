"""Tunes one model on one corpus, and scores it on all."""

from mediadialog.evaluation.cross_domain import compare_domains
from mediadialog.evaluation.likelihood import LIKELIHOOD
from mediadialog.evaluation.records import CrossDomainSummary
from mediadialog.ingest.config import NO_PATH
from mediadialog.parameters import Parameters, row_of
from mediadialog.statistics.bootstrap import estimate, resampled_statistics
from mediadialog.training.devices import rank
from mediadialog.workspace.outputs import atomic_folder, remove, write_json
from mediadialog.workspace.paths import Workspace
from mediadialog.workspace.tables import write_table


def run(workspace: Workspace, parameters: Parameters, name: str) -> None:
    config, data = row_of(parameters.cross_domain, name, "cross_domain"), workspace.data
    supplied = {
        domain: data / "domains" / domain for domain, source in parameters.domains.items() if source.path != NO_PATH
    }
    corpora = {"interviews": data / "split"} | supplied
    checkpoints = workspace.state / "checkpoints" / "cross-domain" / name
    runs = config.tuned_on is None or config.tuned_on in corpora
    scores = compare_domains(corpora, config, parameters.compute, checkpoints=checkpoints) if runs else {}
    if rank() == 0:
        with atomic_folder(workspace.result("cross-domain", name)) as folder:
            perplexities = {}
            for corpus, table in scores.items():
                write_table(folder / f"{corpus}_scores.parquet", table)
                perplexities[corpus] = estimate(resampled_statistics(table, LIKELIHOOD)["perplexity"])
            missing = [domain for domain in parameters.domains if domain not in supplied]
            summary = CrossDomainSummary(config=config.model_dump(), perplexity=perplexities, missing=missing)
            write_json(folder / "summary.json", summary)
        remove(checkpoints)
