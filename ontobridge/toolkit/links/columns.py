"""What other tools call the two ends of a link."""

END_NAMES = {
    "antecedent": """left source subject_id antecedents antecedent_id left_id source_id
        src_entity entity1 lhs from subject""".split(),  # noqa: SIM905
    "consequent": """right target object_id consequents consequent_id right_id target_id
        tgt_entity entity2 rhs to object""".split(),  # noqa: SIM905
}
