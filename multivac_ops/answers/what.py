"""What and which questions."""

from collections import Counter, defaultdict

from multivac_ops.answers.answer import UNKNOWN, Answer
from multivac_ops.answers.findings import Finding
from multivac_ops.answers.question import ANY_KIND, Query
from multivac_ops.answers.votes import count_votes, in_turn, one_per_study, studies
from multivac_ops.answers.wording import MEASURES, Mention
from multivac_ops.language.terms import TOPICS, stems_of, term_set, terms
from multivac_ops.store.queries import KnowledgeBase
from multivac_ops.vocabulary import english, field

MOST_CANDIDATES = 10
LONGEST_CANDIDATE = 12  # words
KINDS = {terms(kind)[0]: term_set(members) for kind, members in field.kinds.items()}
KINDS[terms(field.topic_kind)[0]] = TOPICS
# A phrase of only these words tells the asker nothing.
VAGUE = ANY_KIND | MEASURES | KINDS.keys() | term_set(english.not_causes | field.vague)
# The corpus makes X a member of a kind if one in so many of the papers that mention X say so.
PAPERS_PER_STATEMENT = 50


def answer_what(
    knowledge: KnowledgeBase, question: str, query: Query, wordings: list[Mention], findings: list[Finding], most: int
) -> Answer:
    role = "object" if query.subject else "subject"
    said = {stem for text in (question, *(wording.text for wording in wordings)) for stem in stems_of(text)} | VAGUE
    members = _members(knowledge, query.kind) if query.kind else None
    groups: dict[tuple[frozenset[str], bool], list[Finding]] = defaultdict(list)
    for finding in findings:
        head = finding.row[f"{role}_head"]
        if not _is_an_answer(finding, role) or said.issuperset(stems_of(finding.row[role])):
            continue
        if members is None or any(name.issubset(finding.row[f"{role}_terms"]) for name in members.get(head, [])):
            # Two diseases or two viruses are not one answer for sharing their last word.
            name = frozenset(finding.row[f"{role}_terms"]) if head in VAGUE else frozenset([head])
            groups[name, finding.row[f"{role}_direction"] < 0].append(finding)

    borne_out = [(votes.yes, group) for group in groups.values() if (votes := count_votes(group)).verdict == "yes"]
    ranked = [
        [finding for finding in group if finding.stance == "supports"]
        for _, group in sorted(borne_out, key=lambda pair: -pair[0])[:MOST_CANDIDATES]
    ]
    if not ranked:
        return Answer(question, UNKNOWN, "No sentence in the corpus firmly names one.", str(query))
    candidates = [_name(group, role) for group in ranked]
    cited = [
        [
            finding.evidence(name)
            for finding in one_per_study(sorted(group, key=lambda finding: finding.row[role] != name))
        ]
        for name, group in zip(candidates, ranked, strict=True)
    ]
    evidence = in_turn(*cited)[:most]
    explanation = f"Ranked by the studies that state each one. The first has {studies(len(cited[0]))}."
    return Answer(question, candidates[0], explanation, str(query), candidates=candidates, evidence=evidence)


def _is_an_answer(finding: Finding, role: str) -> bool:
    """Whether the phrase names something when read on its own."""
    text = finding.row[role]
    words = text.lower().split()
    if len(words) > LONGEST_CANDIDATE or english.pointing.intersection(words[:2]) or finding.row["kind"] == "caption":
        return False
    if finding.row[f"{role}_head"] in ANY_KIND or VAGUE.issuperset(terms(text)):
        return False
    return not (role == "subject" and words[0].isdigit())  # a name that was cut down to its number


def _members(knowledge: KnowledgeBase, kind: Mention) -> dict[str, list[set[str]]]:
    """The things of this kind, by the vocabulary or by the corpus's own word: each head, and the terms of its names."""
    rows = knowledge.rows(
        f"""SELECT subject_head, list(subject_terms) AS names FROM relations LEFT JOIN idf ON term = subject_head
            WHERE verb = 'be' AND preposition = '' AND NOT negated AND object_head = $head
              AND list_has_all(object_terms, $terms)
            GROUP BY subject_head HAVING count(DISTINCT paper) * {PAPERS_PER_STATEMENT} >= coalesce(max(papers), 0)""",
        {"head": kind.core[-1], "terms": list(kind.core)},
    )
    members = {row["subject_head"]: [set(name) for name in row["names"]] for row in rows}
    listed = KINDS.get(kind.core[0], frozenset()) if len(kind.core) == 1 else frozenset()
    # "Antiviral drugs" are drugs.
    return members | {term: [{term}] for term in listed} | {kind.core[-1]: [set(kind.core)]}


def _name(group: list[Finding], role: str) -> str:
    """The wording that most studies use; of equals, the shortest."""
    cited = one_per_study(group)
    counts = Counter(finding.row[role].lower() for finding in cited)
    return str(min((finding.row[role] for finding in cited), key=lambda text: (-counts[text.lower()], len(text))))
