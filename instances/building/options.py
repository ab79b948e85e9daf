"""The spec options that several readers share."""

import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass, fields
from typing import Any, Literal, TypeVar

import trifree

Function = TypeVar("Function", bound=Callable[..., Any])

WEIGHING = ("mu", "scale")
SELECTING = ("persons", "drop", "seed", "neighbours")
FEATURES = ("metric", *WEIGHING, *SELECTING)
PAIRS = ("duplicates", "same_camera")
PAIR_COLUMNS = ("camera_a", "person_a", "camera_b", "person_b", "score", "u", "v", "weight")
VERTEX_COLUMNS = ("camera", "person", "identity", "image")
TABLES = ("sheet", "encoding", "decimal")


@dataclass(frozen=True)
class Options:
    """Every reader's options. docs/your-data.md says what each one does."""

    metric: Literal["euclidean", "cosine"] = "euclidean"
    mu: float | None = None
    scale: float | None = None
    persons: int | None = None
    drop: int = 0
    seed: int = 0
    neighbours: int | None = None
    trial: int = 1
    squared: bool = False
    keep_zero: bool = False
    duplicates: Literal["error", "mean", "max", "min"] = "error"
    same_camera: Literal["error", "drop"] = "error"
    sheet: str | None = None
    encoding: str | None = None
    decimal: Literal["point", "comma"] | None = None
    # What the file calls our columns, arrays or attributes.
    camera_a: str | None = None
    person_a: str | None = None
    camera_b: str | None = None
    person_b: str | None = None
    score: str | None = None
    u: str | None = None
    v: str | None = None
    weight: str | None = None
    distance: str | None = None
    similarity: str | None = None
    camera: str | None = None
    person: str | None = None
    identity: str | None = None
    image: str | None = None
    features: str | None = None

    def __post_init__(self) -> None:
        for name, least in {
            "persons": 1,
            "drop": 0,
            "seed": 0,
            "neighbours": 1,
            "trial": 1,
        }.items():
            value = getattr(self, name)
            if value is not None and value < least:
                raise trifree.InputError(f"{name}={value} must be at least {least}")
        if self.scale is not None and self.scale <= 0:
            raise trifree.InputError(f"scale={self.scale} must be above 0")

    def given(self) -> list[str]:
        return [field.name for field in fields(self) if getattr(self, field.name) != field.default]

    def only(self, allowed: Iterable[str], source: object, content: str) -> None:
        """Refuse an option that would do nothing to what this file turned out to hold."""
        for name in sorted(set(self.given()) - set(allowed)):
            raise trifree.InputError(f"{source} holds {content}, to which {name}= does not apply")


def takes(*names: str) -> Callable[[Function], Function]:
    """Show these fields of `Options` in the place of a plugin's `**options`."""

    def declare(function: Function) -> Function:
        signature, shared = inspect.signature(function), inspect.signature(Options).parameters
        own = [p for p in signature.parameters.values() if p.kind is not p.VAR_KEYWORD]
        taken = [shared[name].replace(kind=inspect.Parameter.KEYWORD_ONLY) for name in names]
        vars(function)["__signature__"] = signature.replace(parameters=own + taken)
        return function

    return declare
