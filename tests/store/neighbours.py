"""Someone else, who uses our labels, names and types, and attaches things to our nodes."""

MOVE_IN = """
MATCH (cat:Concept {taxonomy: $left, id: 'cat'}), (fish:Concept {taxonomy: $left, id: 'fish'})
MATCH (mammal:Concept {taxonomy: $left, id: 'mammal'}), (sea:Concept {taxonomy: $right, id: 'sea'})
MATCH (tom:Object {id: $own + 'tom'}), (run:Run {name: $run})
SET mammal:Favourite, mammal.comment = 'warm'
CREATE (twin:Concept:$('In_' + $left) {owner: $own, taxonomy: $left, id: 'cat', key: cat.key}),
  (object:Object {owner: $own, id: tom.id, key: tom.key}),
  (:Store {owner: $own, key: 'store', format: 99}),
  (:Taxonomy {owner: $own, name: $left}), (:Run {owner: $own, name: $run}),
  (note:Note {owner: $own}), (note)-[:ABOUT {owner: $own}]->(cat),
  (note)-[:ABOUT {owner: $own}]->(run), (note)-[:ABOUT {owner: $own}]->(tom),
  (twin)-[:IS_A {owner: $own}]->(fish), (cat)-[:IS_A {owner: $own}]->(fish),
  (object)-[:ANNOTATED_WITH {owner: $own}]->(cat), (tom)-[:ANNOTATED_WITH {owner: $own}]->(fish),
  (cat)-[:GAR {owner: $own, run: $run, rank: 1}]->(sea)
"""
THEIRS = """
RETURN COLLECT {
  MATCH (node {owner: $own})
  RETURN [elementId(node), labels(node), properties(node)] ORDER BY elementId(node)
} + COLLECT {
  MATCH (a)-[link {owner: $own}]->(b)
  RETURN [elementId(link), elementId(a), a.id, elementId(b), b.id, properties(link)]
  ORDER BY elementId(link)
} + COLLECT { MATCH (node:Favourite {taxonomy: $own + 'animals'}) RETURN node.comment }
"""


def move_in(cypher, own):
    """Settle beside the data of `load_zoo`."""
    cypher(MOVE_IN, own=own, left=own + "animals", right=own + "places", run=own + "run")


def theirs(cypher, own):
    [[found]] = cypher(THEIRS, own=own)
    assert len(found) == 15
    return found
