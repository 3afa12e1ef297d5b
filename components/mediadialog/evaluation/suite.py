"""Everything that is measured of one generator. The model's half runs without spaCy or sacreBLEU."""

from collections.abc import Mapping, Sequence

import pyarrow as pa

from mediadialog.corpus.records import Split
from mediadialog.evaluation.config import EvaluationConfig
from mediadialog.evaluation.control import score_control
from mediadialog.evaluation.discourse_scores import score_discourse
from mediadialog.evaluation.harness import generate_replies, score_targets
from mediadialog.evaluation.host_matching import HOSTS, match_hosts
from mediadialog.evaluation.likelihood import overall
from mediadialog.evaluation.records import Measured
from mediadialog.generation.dialogs import Dialog, some_dialogs
from mediadialog.generation.generator import Generator, frequent_hosts
from mediadialog.retrieval.links import Link
from mediadialog.workspace.compute import ComputeConfig


def evaluate_generator(
    generator: Generator,
    dialogs: Mapping[Split, Sequence[Dialog]],
    config: EvaluationConfig,
    compute: ComputeConfig,
    *,
    oracle: bool,
    control_links: Mapping[str, Sequence[Link]],
) -> tuple[dict[str, pa.Table], Measured]:
    """Tables with a row a target, and a summary."""
    test, written_for = dialogs["test"], some_dialogs(dialogs["test"], config.generated_dialogs)
    tables = {
        "dev_scores": score_targets(generator, dialogs["dev"], compute),
        "test_scores": score_targets(generator, test, compute),
        "replies": generate_replies(generator, written_for, config, compute),
    }
    replies = {(row["episode"], row["turn"]): row["reply"] for row in tables["replies"].to_pylist()}
    hosts = frequent_hosts(dialogs["train"])
    tables["host_matching"] = match_hosts(generator, written_for, replies, hosts, compute)
    if oracle:
        tables["control_scores"] = score_control(
            generator, test, control_links, dialogs["train"], config.control_sets, compute
        )
    summary: Measured = {
        "config": generator.config.model_dump(),
        "evaluation": config.model_dump(),
        "protocol": "oracle" if oracle else "causal",
        "perplexity": overall("perplexity", tables["test_scores"]),
        "test_targets": len(tables["test_scores"]),
        "test_targets_cut": sum(tables["test_scores"]["cut"].to_pylist()),
        "generated_targets": len(replies),
        "hosts_ranked": min(HOSTS, len(hosts)),
        "host_targets": len(tables["host_matching"]),
        "discourse": {},
    }
    if generator.config.model == "pretrained" and (generator.attributes or generator.config.pattern_weight):
        summary["discourse"] = score_discourse(
            generator, some_dialogs(dialogs["train"], config.probe_dialogs), dialogs["dev"], test, compute
        )
    return tables, summary
