import pytest
from hypothesis import given
from hypothesis import strategies as st

from multivac_ops.language.tree import Prose
from multivac_ops.ontology.statements import statements


@pytest.fixture
def claims(graph_of):
    return lambda sentence: statements([("abstract", graph_of(sentence).tree)])["claims"]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("Vaccination reduced transmission by 62%.", "Vaccination decreases transmission"),
        ("Transmission was reduced by school closures.", "school closures decreases Transmission"),
        ("Transmission was reduced by 40%.", ""),
        ("School closures reduce influenza spread.", "School closures decreases influenza spread"),
        ("Insecticide spraying reduced transmission.", "Insecticide spraying decreases transmission"),
        ("The lockdown resulted in a reduction in cases.", "lockdown decreases reduction in cases"),
        ("The deaths were due to pneumonia.", "pneumonia increases deaths"),
        ("Humidity affects transmission.", "Humidity unsigned transmission"),
        ("Nets have been shown to lower malaria incidence.", "Nets decreases malaria incidence"),
        ("Vaccination is an effective way to reduce transmission.", "Vaccination decreases transmission"),
        ("The drug improved symptoms.", "drug decreases symptoms"),
        ("The drug improved survival.", "drug increases survival"),
        ("The vaccine contains antigens.", ""),
        ("Masks reduced infection and increased costs.", "Masks decreases infection; Masks increases costs"),
        (
            "Masks not only reduce infection but also lower mortality.",
            "Masks decreases infection; Masks decreases mortality",
        ),
        ("Masks reduced infection but not mortality.", "Masks decreases infection; Masks none mortality"),
        ("Masks reduced infection but did not reduce mortality.", "Masks decreases infection; Masks none mortality"),
        ("Masks don’t reduce infection.", "Masks none infection"),
        ("Neither masks nor gloves reduced infection.", "masks none infection; gloves none infection"),
        ("Vaccination failed to reduce transmission.", "Vaccination none transmission"),
        ("There is no evidence that masks increase infection.", "masks none infection"),
        ("We did not find that masks reduce transmission.", "masks none transmission"),
        ("The drug had no significant effect on mortality.", "drug none mortality"),
        ("We found no association between age and infection.", "age none infection"),
    ],
)
def test_signed_claims(claims, sentence, expected):
    assert "; ".join("{cause} {sign} {effect}".format(**claim) for claim in claims(sentence)) == expected


@pytest.mark.parametrize(
    "sentence",
    [
        "Do masks reduce transmission?",
        "We investigated whether masks reduce transmission.",
        "Masks were introduced to reduce transmission.",
        "We assume that vaccination reduces transmission.",
        "If masks reduce transmission, the epidemic will end.",
        "It is unclear how seasonal factors increase transmission.",
        "The hypothesis that masks reduce transmission was rejected.",
        "This reduces transmission.",
        "Our method reduces the error.",
    ],
)
def test_what_asserts_nothing(claims, sentence):
    assert claims(sentence) == []


@pytest.mark.parametrize(
    ("sentence", "sign", "strength", "hedged"),
    [
        ("Masks may reduce transmission.", "decreases", "causal", True),
        ("Our results suggest that masks reduce transmission.", "decreases", "causal", True),
        ("Temperature was negatively correlated with incidence.", "decreases", "association", False),
        ("Immunity was associated with reduced mortality.", "decreases", "association", False),
        ("Rainfall was associated with incidence.", "unsigned", "association", False),
        ("Patients with diabetes had a higher risk of death.", "increases", "association", False),
    ],
)
def test_strength_and_hedging(claims, sentence, sign, strength, hedged):
    assert [(claim["sign"], claim["strength"], claim["hedged"]) for claim in claims(sentence)] == [
        (sign, strength, hedged)
    ]


def test_a_phrase_is_about_its_head_in_its_direction(claims):
    [claim] = claims("A decline in the rate of vaccination increases the number of deaths.")
    assert (claim["cause_head"], claim["cause_direction"], claim["effect_head"]) == ("vaccin", -1, "mortal")


WORDS = "masks rate risk effect association between on reduce caused is was by of in no and that such as ( ) , to 5 lower".split()


@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=20))
def test_any_words_give_claims_whose_heads_are_among_their_terms(parser, words):
    [trees] = parser.parse([Prose(" ".join(words))])
    for claim in statements([("abstract", tree) for tree in trees])["claims"]:
        assert claim["cause_head"] in claim["cause_terms"]
        assert claim["effect_head"] in claim["effect_terms"]
