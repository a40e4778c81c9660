"""The stored claims and relations that bear on a query, each as a weighted vote."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from multivac_ops.answers.answer import Evidence
from multivac_ops.answers.matching import OCCURRENCES, Context, speaks_of
from multivac_ops.answers.question import Query
from multivac_ops.answers.wording import TOPIC_SUFFIXES, Mention
from multivac_ops.language.terms import TOPICS, verb_term
from multivac_ops.ontology.claims import SIGNS
from multivac_ops.store.queries import KnowledgeBase
from multivac_ops.vocabulary import english

Row = dict[str, Any]

ASSOCIATION_WEIGHT = 0.75  # as evidence of a cause
HEDGED_WEIGHT = 0.5
ALL_THE_WAY = english.absolute | english.thorough
# Claims are read through the same columns as relations.
CLAIMS = """(SELECT paper, sentence, cue AS verb, sign, denied, strength, hedged,
    cause AS subject, cause_head AS subject_head, cause_terms AS subject_terms, cause_direction AS subject_direction,
    effect AS object, effect_head AS object_head, effect_terms AS object_terms, effect_direction AS object_direction
    FROM claims)"""


@dataclass(frozen=True)
class Finding:
    row: Row
    stance: str  # supports, opposes or null
    weight: float
    merit: float  # for ordering evidence

    @property
    def study(self) -> str:
        return str(self.row["study"])

    def evidence(self, candidate: str | None = None) -> Evidence:
        row = self.row
        return Evidence(
            row["paper"], row["text"], self.stance, row["hedged"], row["title"], row["url"], row["path"], candidate
        )


def find(knowledge: KnowledgeBase, query: Query, ends: dict[str, list[Mention]]) -> list[Finding]:
    """Best first. `ends` has the wordings of the query's subject, its object, or both."""
    rows = _candidates(knowledge, query, ends)
    if not rows:
        return []
    papers = _papers(knowledge, rows, [wording for wordings in ends.values() for wording in wordings])
    sentences = _sentences(knowledge, rows)
    findings: list[Finding] = []
    for row in rows:
        paper = papers[row["paper"]]
        row |= paper | sentences[row["paper"], row["sentence"]]
        # "An epidemic" in a paper on dengue may support a statement on dengue, but does not say what causes it.
        if query.is_open and query.verb in english.producing:
            context = Context(row["text"], "", frozenset())
            if query.object and TOPICS.issuperset(query.object.core) and not _is_the_disease(row):
                continue
        else:
            context = Context(row["text"], paper["title"], frozenset(paper["summary"] or ()))
        if all(any(speaks_of(asked, row, role, context) for asked in wordings) for role, wordings in ends.items()):
            findings += _weigh(query, row)
    return sorted(
        findings, key=lambda f: (-f.merit, f.row["paper"], f.row["sentence"], f.row["subject"], f.row["object"])
    )


def _is_the_disease(row: Row) -> bool:
    """What causes "larger dengue outbreaks" is not what causes dengue."""
    return (
        row["object_head"] in TOPICS | TOPIC_SUFFIXES and len(set(row["object_terms"]) - TOPICS - TOPIC_SUFFIXES) <= 1
    )


def _candidates(knowledge: KnowledgeBase, query: Query, ends: dict[str, list[Mention]]) -> list[Row]:
    parameters: dict[str, Any] = {role: _heads(wordings) for role, wordings in ends.items()}
    condition = " AND ".join(f"list_contains(${role}, {role}_head)" for role in ends)
    if query.sign is None:
        parameters |= {"verb": verb_term(query.verb), "preposition": query.preposition}
        return knowledge.rows(
            f"FROM relations WHERE verb = $verb AND preposition = $preposition AND {condition}", parameters
        )
    rows = knowledge.rows(f"FROM {CLAIMS} WHERE {condition}", parameters)
    # An association holds both ways.
    swapped = " AND ".join(f"list_contains(${role}, {_other(role)}_head)" for role in ends)
    backwards = knowledge.rows(f"FROM {CLAIMS} WHERE strength = 'association' AND {swapped}", parameters)
    return rows + [_swapped(row) for row in backwards]


def _other(role: str) -> str:
    return "object" if role == "subject" else "subject"


def _swapped(row: Row) -> Row:
    """A claim's sign has its effect's direction in it and not its cause's, so they trade places too."""
    swapped = row | {
        role + part: row[_other(role) + part]
        for role in ("subject", "object")
        for part in ("", "_head", "_terms", "_direction")
    }
    if (row["subject_direction"] or 1) * (row["object_direction"] or 1) < 0:
        opposite = {"increases": "decreases", "decreases": "increases"}
        swapped |= {key: opposite.get(row[key], row[key]) for key in ("sign", "denied")}
    return swapped | {"swapped": True}


def _heads(wordings: list[Mention]) -> list[str]:
    heads = {term for wording in wordings for term in wording.core}
    only_topics = any(TOPICS.issuperset(wording.core) for wording in wordings)
    return sorted(heads | OCCURRENCES if only_topics else heads - TOPICS)


def _papers(knowledge: KnowledgeBase, rows: list[Row], wordings: list[Mention]) -> dict[str, Row]:
    asked = sorted({term for wording in wordings for term in (*wording.core, *wording.setting)})
    found = knowledge.rows(
        """WITH wanted AS (SELECT unnest($papers) AS paper),
           summaries AS (SELECT paper, list(term) AS summary FROM terms SEMI JOIN wanted USING (paper)
                         WHERE in_summary AND term IN (SELECT unnest($summary)) GROUP BY paper),
           scores AS (SELECT paper, sum(weight ORDER BY term) AS relevance FROM tfidf
                      WHERE term IN (SELECT unnest($asked)) GROUP BY paper)
           SELECT paper, c.study, c.path, d.title, d.url, summary, coalesce(relevance, 0) AS relevance
           FROM wanted JOIN documents d USING (paper) JOIN (FROM catalog WHERE status = 'live') c USING (paper)
           LEFT JOIN summaries USING (paper) LEFT JOIN scores USING (paper)""",
        {"papers": sorted({row["paper"] for row in rows}), "asked": asked, "summary": [*asked, *TOPICS]},
    )
    return {row["paper"]: row for row in found}


def _sentences(knowledge: KnowledgeBase, rows: list[Row]) -> dict[tuple[str, int], Row]:
    found = knowledge.rows(
        """SELECT paper, sentence, text, kind FROM sentences
           SEMI JOIN (SELECT unnest($papers) AS paper, unnest($numbers) AS sentence) USING (paper, sentence)""",
        {"papers": [row["paper"] for row in rows], "numbers": [row["sentence"] for row in rows]},
    )
    return {(row["paper"], row["sentence"]): row for row in found}


def _weigh(query: Query, row: Row) -> Iterator[Finding]:
    weight = HEDGED_WEIGHT if row["hedged"] else 1.0
    if query.sign is None:
        stance: str | None = "opposes" if row["negated"] else "supports"
    else:
        stance = _stance(query, query.sign, row)
        if row["strength"] == "association" and not query.is_association:
            # Authors put the suspected cause first.
            weight *= HEDGED_WEIGHT if row.get("swapped") else ASSOCIATION_WEIGHT
    if stance:
        # Prefer a paper that is about the question, and phrases that say no more than it does.
        extra = sum(max(0, len(row[f"{role}_terms"]) - len(end.core)) for role, end in query.ends().items())
        yield Finding(row, stance, weight, weight + row["relevance"] - 0.05 * extra - len(row["text"]) / 2000)


def _stance(query: Query, sign: int, row: Row) -> str | None:
    is_null = row["sign"] == "none"
    stated = SIGNS[row["denied"] if is_null else row["sign"]]
    if query.is_open and query.verb in english.producing and row["verb"] not in english.producing:
        return None  # what makes cholera more common is not what causes it
    if not is_null and query.verb in english.absolute and row["verb"] not in english.absolute and stated == sign:
        return None
    if is_null and row["verb"] in ALL_THE_WAY and query.verb not in ALL_THE_WAY:
        return None
    if not sign or (is_null and not stated):
        return "null" if is_null else "supports"
    # "Less vaccination increases deaths" and "vaccination decreases deaths" agree.
    if query.subject:
        stated *= (row["subject_direction"] or 1) * (query.subject.direction or 1)
    stated *= (query.object.direction or 1) if query.object else (row["object_direction"] or 1)
    if is_null:
        return "null" if stated == sign else None  # "did not reduce" leaves open whether it increased
    return {sign: "supports", -sign: "opposes"}.get(stated)
