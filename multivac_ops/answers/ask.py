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
    for query in readings:
        if findings := find(knowledge, query, abbreviations):
            if query.is_open:
                return answer_what(knowledge, question, query, findings, most_evidence)
            return answer_whether(question, query, findings, most_evidence)
    understood = str(readings[0]) if len(readings) == 1 else None
    return Answer(question, UNKNOWN, "No sentence in the corpus bears on this.", understood)
