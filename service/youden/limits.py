"""How large one call may be. A server sets these by `YOUDEN_<NAME>`; a local call has none."""

from pydantic import BaseModel, ByteSize, ConfigDict, PositiveInt

MIB = 2**20
DEFAULT_RESAMPLING_WORK = 1_000_000_000


class Limits(BaseModel):
    """The defaults are a server's."""

    model_config = ConfigDict(frozen=True, defer_build=True)

    max_body_bytes: ByteSize = ByteSize(512 * MIB)
    max_rows: PositiveInt = 50_000_000
    max_columns: PositiveInt = 16_384
    max_nesting: PositiveInt = 16
    max_json_items: PositiveInt = 500_000
    max_groups: PositiveInt = 100_000
    max_scores: PositiveInt = 10_000
    max_pairs: PositiveInt = 100_000
    max_points: PositiveInt = 20_000_000
    max_resampling_work: PositiveInt = DEFAULT_RESAMPLING_WORK


# Nesting keeps its limit, which guards the parser's stack and not the machine.
NO_LIMITS = Limits.model_construct().model_copy(
    update={name: 2**53 for name in Limits.model_fields if name != "max_nesting"}
)
