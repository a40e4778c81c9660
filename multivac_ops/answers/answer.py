"""What `ask` returns."""

from dataclasses import dataclass, field

UNKNOWN = "unknown"


@dataclass(frozen=True)
class Evidence:
    paper: str
    sentence: str
    stance: str  # supports, opposes or null
    hedged: bool
    title: str
    url: str | None
    path: str
    candidate: str | None = None  # the one that it bears on, for a what or which question


@dataclass(frozen=True)
class Answer:
    question: str
    answer: str
    explanation: str
    understood: str | None = None
    probability: float | None = None
    candidates: list[str] = field(default_factory=list)
    evidence: list[Evidence] = field(default_factory=list)
