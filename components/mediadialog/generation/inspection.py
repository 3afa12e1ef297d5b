"""One encoded sequence laid out for reading."""

from itertools import groupby

from mediadialog.generation.encoding import NO_SPEAKER, UNSCORED, Encoded, Encoder, Segment


def describe_sequence(encoder: Encoder, encoded: Encoded, number: int) -> str:
    """A line for each run of tokens that share a segment, a speaker id and a place in the loss mask."""
    sequences = encoded.sequences
    start = int(sequences.offsets[number])
    columns = [
        sequences.tokens[name][start : start + sequences.lengths[number]].tolist()
        for name in ("ids", "segments", "speakers", "targets")
    ]
    lines, position = [f"{'tokens':>9}  {'segment':<9}  speaker  loss  text"], 0
    for (segment, speaker, target), run in groupby(zip(*columns, strict=True), key=lambda token: token[1:]):
        ids = [token[0] for token in run]
        name = Segment(segment).name.lower() if encoder.config.segments else "-"
        voice = speaker if encoder.config.speakers and speaker != NO_SPEAKER else "-"
        loss = "no" if target == UNSCORED else "YES"
        lines.append(
            f"{position:>4}-{position + len(ids) - 1:<4}  {name:<9}  {voice:<7}  {loss:<4}  "
            f"{encoder.tokenizer.decode(ids)!r}"
        )
        position += len(ids)
    return "\n".join(lines)
