"""The expectations on each kind of record, and how they are run."""

import datetime
from collections.abc import Mapping
from string import Template
from typing import Any, NamedTuple

import great_expectations as gx
import great_expectations.expectations as expect
import polars as pl
from great_expectations.data_context.types.base import ProgressBarsConfig

from mediadialog.ingest import ledger
from mediadialog.ingest.ledger import Table

_EARLIEST = datetime.datetime(1800, 1, 1)


class Rule(NamedTuple):
    reason: str
    expectation: Any


def rules_for(table: Table) -> list[Rule]:
    tomorrow = datetime.datetime.combine(datetime.date.today() + datetime.timedelta(days=1), datetime.time())
    possible_date = Rule(
        "impossible date", expect.ExpectColumnValuesToBeBetween(column="date", min_value=_EARLIEST, max_value=tomorrow)
    )

    def free_of(fault: str) -> Rule:
        return Rule(fault, expect.ExpectColumnValuesToNotBeInSet(column="reading_fault", value_set=[fault]))

    if table == "files":
        return [free_of(ledger.UNREADABLE_FILE), free_of(ledger.DOUBTED_FILE)]
    if table == "turns":
        return [
            *map(free_of, (ledger.EMPTY_TURN, ledger.DUPLICATE_TURN, ledger.MISSED_LABEL, ledger.NO_SPEAKER)),
            Rule("garbled text", expect.ExpectColumnValuesToBeBetween(column="garbled_share", max_value=0.2)),
        ]
    if table == "episodes":
        return [
            free_of(ledger.MALFORMED_RECORD),
            Rule("no host", expect.ExpectColumnValuesToNotBeNull(column="host")),
            possible_date,
            Rule("impossible date", expect.ExpectColumnValuesToBeNull(column="unreadable_date")),
            Rule("near-duplicate episode", expect.ExpectColumnValuesToBeNull(column="copy_of")),
        ]
    return [
        Rule("no headline", expect.ExpectColumnValuesToBeBetween(column="title_length", min_value=1)),
        Rule("missing or impossible date", expect.ExpectColumnValuesToNotBeNull(column="date")),
        possible_date,
        Rule("duplicate article", expect.ExpectColumnValuesToBeInSet(column="first_copy", value_set=[True])),
    ]


class Failure(NamedTuple):
    reason: str
    expectation: str
    column: str
    rows: list[int]


def run_suites(frames: Mapping[Table, pl.DataFrame]) -> dict[Table, list[Failure]]:
    """The rows that fail each rule."""
    context = gx.get_context(mode="ephemeral")
    context.variables.progress_bars = ProgressBarsConfig(globally=False)
    source = context.data_sources.add_pandas("corpus")
    failures: dict[Table, list[Failure]] = {}
    for table, frame in frames.items():
        rules = rules_for(table)
        suite = gx.ExpectationSuite(name=table)
        for number, rule in enumerate(rules):
            settings = {"notes": rule.reason, "meta": {"rule": number}}
            suite.add_expectation(rule.expectation.copy(update=settings))
        batch = source.add_dataframe_asset(table).add_batch_definition_whole_dataframe(table)
        definition = gx.ValidationDefinition(name=table, data=batch, suite=context.suites.add(suite))
        columns = frame.select({rule.expectation.column for rule in rules}).fill_nan(0)
        if "reading_fault" in columns:
            columns = columns.with_columns(pl.col("reading_fault").fill_null("none").cast(pl.Categorical))
        outcome = context.validation_definitions.add(definition).run(
            batch_parameters={"dataframe": columns.to_pandas()}, result_format="COMPLETE"
        )
        results = sorted(outcome.results, key=lambda result: result.expectation_config.meta["rule"])
        failures[table] = [_failure(rule, result) for rule, result in zip(rules, results, strict=True)]
    return failures


def _failure(rule: Rule, result: Any) -> Failure:
    rows = result.result.get("unexpected_index_list")
    if rows is None or len(rows) != result.result["unexpected_count"]:
        raise RuntimeError(f"Great Expectations did not list the rows for '{rule.reason}': {result.exception_info}")
    return Failure(rule.reason, _in_words(rule.expectation), rule.expectation.column, rows)


def _in_words(expectation: Any) -> str:
    expectation.render()
    sentence = expectation.rendered_content[0].value
    values = {name: str(given["value"]).removesuffix(" 00:00:00") for name, given in sentence.params.items()}
    return Template(sentence.template).safe_substitute(values)
