"""The usual names of relations and evidence codes that some formats give as ids."""

RELATIONS = {
    "BFO:0000050": "part_of",
    "BFO:0000051": "has_part",
    "BFO:0000066": "occurs_in",
    "RO:0001025": "located_in",
    "RO:0002202": "develops_from",
    "RO:0002211": "regulates",
    "RO:0002212": "negatively_regulates",
    "RO:0002213": "positively_regulates",
    "RO:0002263": "acts_upstream_of",
    "RO:0002264": "acts_upstream_of_or_within",
    "RO:0002325": "colocalizes_with",
    "RO:0002326": "contributes_to",
    "RO:0002327": "enables",
    "RO:0002331": "involved_in",
    "RO:0002432": "is_active_in",
    "RO:0004032": "acts_upstream_of_or_within_positive_effect",
    "RO:0004033": "acts_upstream_of_or_within_negative_effect",
    "RO:0004034": "acts_upstream_of_positive_effect",
    "RO:0004035": "acts_upstream_of_negative_effect",
}
