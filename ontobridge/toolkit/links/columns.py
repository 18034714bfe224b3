"""What other tools call the columns of a table of links."""

from collections.abc import Sequence

END_NAMES: dict[str, Sequence[str]] = {
    "antecedent": (
        "left", "source", "subject_id", "antecedents", "antecedent_id", "left_id", "source_id",
        "src_entity", "entity1", "lhs", "from", "subject",
    ),
    "consequent": (
        "right", "target", "object_id", "consequents", "consequent_id", "right_id", "target_id",
        "tgt_entity", "entity2", "rhs", "to", "object",
    ),
}  # fmt: skip
TEXT_NAMES: dict[str, Sequence[str]] = {
    "predicate": ("predicate_id", "relation"),
    "modifier": ("predicate_modifier",),
    "justification": ("mapping_justification",),
    "verdict": (),
    "status": (),
}
AGREEMENT_NAMES: dict[str, Sequence[str]] = {"agreement": ("reviewer_agreement",)}
SCORES = (
    "score",
    "similarity_score",
    "confidence",
    "similarity",
    "weight",
)  # best for ranking first
