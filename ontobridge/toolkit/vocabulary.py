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

_ECO_NUMBERS = {
    "EXP": [269],
    "IDA": [314],
    "IPI": [353],
    "IMP": [315],
    "IGI": [316],
    "IEP": [270],
    "HTP": [6056],
    "HDA": [7005],
    "HMP": [7001],
    "HGI": [7003],
    "HEP": [7007],
    "IBA": [318],
    "IBD": [319],
    "IKR": [320],
    "IRD": [321],
    "ISS": [250],
    "ISO": [266],
    "ISA": [247],
    "ISM": [255],
    "IGC": [317],
    "RCA": [245],
    "TAS": [304],
    "NAS": [303],
    "IC": [305],
    "ND": [307],
    "IEA": [203, 249, 256, 259, 265, 313, 322, 323, 363, 364, 366, 501, 7322, 7669],
}
EVIDENCE_CODES = {f"ECO:{n:07}": code for code, numbers in _ECO_NUMBERS.items() for n in numbers}


def usual_name(tag: str) -> str:
    """What a GAF calls an evidence class or a relation: IDA for ECO:0000314."""
    return EVIDENCE_CODES.get(tag.upper()) or RELATIONS.get(tag.upper(), tag)
