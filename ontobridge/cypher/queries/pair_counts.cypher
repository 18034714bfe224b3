// n_ab: for each antecedent, the consequents that share objects with it, and how many.
// `objects` may list the ids that count, and a side the `evidence` codes and the `qualifiers`.
WITH {
  left: {taxonomy: 'demo_function'}, right: {taxonomy: 'demo_component'},
  antecedents: ['GO:0003677'], objects: null
} AS given
MATCH (leftTaxonomy:Ontobridge {key: 'name:' + given.left.taxonomy})
MATCH (rightTaxonomy:Ontobridge {key: 'name:' + given.right.taxonomy})
WITH given, given.left AS left, given.right AS right,
  leftTaxonomy.generation AS ofLeft, rightTaxonomy.generation AS ofRight
CALL (*) {
  UNWIND given.antecedents AS id
  MATCH (a:Ontobridge {key: ofLeft + ':' + id})
  CALL (a, left, ofLeft) {
    MATCH (a)<-[:IS_A*0.. {ontobridge: ofLeft}]-(below)
    WITH DISTINCT below
    MATCH (below)<-[annotation:ANNOTATED_WITH {ontobridge: ofLeft}]-(object)
    WHERE (left.evidence IS NULL OR
        any(tag IN split(coalesce(annotation.evidence, ''), '|') WHERE tag IN left.evidence))
      AND (left.qualifiers IS NULL OR
        any(tag IN split(coalesce(annotation.qualifiers, ''), '|') WHERE tag IN left.qualifiers))
    RETURN DISTINCT object
  }
  RETURN object, collect(a) AS antecedents
}
WITH * WHERE given.objects IS NULL OR object.id IN given.objects
// The ancestors of an object are found once for all its antecedents.
CALL (object, right, ofRight) {
  MATCH (object)-[annotation:ANNOTATED_WITH {ontobridge: ofRight}]->(annotated)
  WHERE (right.evidence IS NULL OR
      any(tag IN split(coalesce(annotation.evidence, ''), '|') WHERE tag IN right.evidence))
    AND (right.qualifiers IS NULL OR
      any(tag IN split(coalesce(annotation.qualifiers, ''), '|') WHERE tag IN right.qualifiers))
  MATCH (annotated)-[:IS_A*0.. {ontobridge: ofRight}]->(b)
  RETURN DISTINCT b
}
UNWIND antecedents AS a
WITH a, b, count(*) AS objects
WITH a, collect(b.id) AS consequents, collect(objects) AS n_ab
RETURN a.id AS antecedent, consequents, n_ab
