"""Everything an operator can set, each as an environment variable `YOUDEN_<NAME>`."""

from typing import Annotated, Literal

from pydantic import (
    BeforeValidator,
    ByteSize,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    SecretStr,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from youden.limits import MIB, Limits


def _split_commas(value: object) -> object:
    if isinstance(value, str):
        return [item.strip() for item in value.split(",") if item.strip()]
    return value


CommaSeparated = BeforeValidator(_split_commas)


class Settings(BaseSettings, Limits):
    model_config = SettingsConfigDict(env_prefix="YOUDEN_", env_ignore_empty=True, frozen=True)

    upload_grace_seconds: PositiveFloat = 10
    min_upload_rate: ByteSize = ByteSize(64 * 1024)

    workers: PositiveInt = 1
    memory_budget: ByteSize = ByteSize(3072 * MIB)
    memory_limit: ByteSize | None = None
    max_queue: NonNegativeInt = 64
    queue_seconds: NonNegativeFloat = 20
    drain_seconds: NonNegativeFloat = 1

    api_keys: Annotated[list[SecretStr], NoDecode, CommaSeparated] = []
    cors_origins: Annotated[list[str], NoDecode, CommaSeparated] = []
    log_level: Literal["debug", "info", "warning", "error"] = "info"
