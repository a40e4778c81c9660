"""Yes/no questions."""

from multivac_ops.answers.answer import UNKNOWN, Answer
from multivac_ops.answers.findings import Finding
from multivac_ops.answers.question import Query
from multivac_ops.answers.votes import count_votes, in_turn, one_per_study, studies


def answer_whether(question: str, query: Query, findings: list[Finding], most: int) -> Answer:
    votes = count_votes(findings)
    cited = one_per_study(findings)
    supporting = [finding for finding in cited if finding.stance == "supports"]
    against = [finding for finding in cited if finding.stance != "supports"]
    nulls = sum(finding.stance == "null" for finding in against)
    explanation = f"{studies(len(supporting))} for, {len(against) - nulls} against, {nulls} with no effect found."

    if not query.is_association and all(finding.row.get("strength") == "association" for finding in cited):
        explanation += " They report associations, not causes."

    major, minor = (against, supporting) if votes.no > votes.yes else (supporting, against)
    if votes.verdict == "mixed":
        shown = in_turn(major, minor)
    else:
        # However few sentences are shown, dissent is among them.
        room = max(most - 1, 1) if minor else most
        shown = major[:room] + minor
    if votes.verdict == UNKNOWN:
        explanation = "The only evidence is hedged, which is too little for an answer."
    probability = None if votes.verdict == UNKNOWN else votes.probability
    evidence = [finding.evidence() for finding in shown[:most]]
    return Answer(question, votes.verdict, explanation, str(query), probability, evidence=evidence)
