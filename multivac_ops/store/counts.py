"""What a step did."""

from dataclasses import astuple, dataclass


@dataclass(frozen=True)
class Counts:
    """`taken` and `skipped` count papers. `made` counts the step's own product: papers, sentences, claims or terms."""

    taken: int = 0
    made: int = 0
    skipped: int = 0
    quarantined: int = 0

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(*(ours + theirs for ours, theirs in zip(astuple(self), astuple(other), strict=True)))

    def as_dict(self) -> dict[str, int]:
        return {"in": self.taken, "out": self.made, "skipped": self.skipped, "quarantined": self.quarantined}

    def __str__(self) -> str:
        return " ".join(f"{name}={count}" for name, count in self.as_dict().items())
