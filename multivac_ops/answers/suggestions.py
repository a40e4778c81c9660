"""Questions that a corpus can answer, for someone who has not read it."""

from multivac_ops.answers.answer import UNKNOWN, Answer
from multivac_ops.answers.ask import ask
from multivac_ops.store.queries import KnowledgeBase
from multivac_ops.vocabulary import english, field

VAGUE_STARTS = {f"{word} " for word in english.pointing} | {
    f"{word}(e?s)?$" for word in english.measure_nouns | field.vague
}
MOST_STATED = """
    SELECT mode(cause ORDER BY cause) AS cause, mode(effect ORDER BY effect) AS effect, sign FROM claims
    WHERE strength = 'causal' AND sign IN ('increases', 'decreases') AND NOT hedged
      AND NOT regexp_matches(lower(cause), $vague) AND cause_direction = 0 AND effect_direction = 0
      AND len(cause_terms) <= 2 AND len(effect_terms) <= 3
    GROUP BY cause_head, effect_head, sign
    ORDER BY count(DISTINCT paper) DESC, sign, count(*) DESC, cause, effect LIMIT 20
"""


def example_answers(knowledge: KnowledgeBase, most_evidence: int) -> list[Answer]:
    """Two yes/no questions and a what question, on the claims that most papers make."""
    whether: list[Answer] = []
    what: list[Answer] = []
    for row in knowledge.rows(MOST_STATED, {"vague": f"^({'|'.join(sorted(VAGUE_STARTS))})"}):
        verb = "increase" if row["sign"] == "increases" else "reduce"
        cause, effect = (
            text if text[1:] != text[1:].lower() else text.lower() for text in (row["cause"], row["effect"])
        )
        for answers, wanted, question in [
            (whether, 2, f"Can {cause} {verb} {effect}?"),
            (what, 1, f"What {verb}s {effect}?"),
        ]:
            if len(answers) < wanted and (answer := ask(knowledge, question, most_evidence)).answer != UNKNOWN:
                answers.append(answer)
    return whether + what
