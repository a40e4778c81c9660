"""A question in, an answer out."""

from multivac_ops.answers.answer import UNKNOWN, Answer
from multivac_ops.answers.findings import find
from multivac_ops.answers.matching import Abbreviations
from multivac_ops.answers.question import NotUnderstoodError, understand
from multivac_ops.answers.what import answer_what
from multivac_ops.answers.whether import answer_whether
from multivac_ops.reading.text import visible
from multivac_ops.store.queries import KnowledgeBase


def ask(knowledge: KnowledgeBase, question: str, most_evidence: int = 10) -> Answer:
    question = visible(question)
    try:
        readings = understand(question)
    except NotUnderstoodError as error:
        return Answer(question, UNKNOWN, f"The question was not understood: {error}.")
    abbreviations = Abbreviations(knowledge, question)
    understood = str(readings[0]) if len(readings) == 1 else None
    answer = Answer(question, UNKNOWN, "No sentence in the corpus bears on this.", understood)
    for query in readings:
        ends = {role: abbreviations.wordings(end) for role, end in query.ends().items()}
        wordings = [wording for own in ends.values() for wording in own]
        if query.is_open and query.verb == "be" and any(wording.is_quantity for wording in wordings):
            return Answer(question, UNKNOWN, "The question asks for a quantity, and quantities are not extracted.")
        if findings := find(knowledge, query, ends):
            if query.is_open:
                answer = answer_what(knowledge, question, query, wordings, findings, most_evidence)
            else:
                answer = answer_whether(question, query, findings, most_evidence)
            if answer.answer != UNKNOWN:
                break
    return answer
