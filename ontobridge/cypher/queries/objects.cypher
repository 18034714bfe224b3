// n: the objects that are annotated under the roots on 'both' sides, or on 'either'.
// A side may list the `evidence` codes and the `qualifiers` that count.
WITH {
  left: {taxonomy: 'demo_function', roots: ['GO:0003674']},
  right: {taxonomy: 'demo_component', roots: ['GO:0005575']},
  on: 'both'
} AS given
WITH given.on = 'both' AS both, [given.left, given.right] AS sides
UNWIND sides AS side
CALL (side) {
  MATCH (taxonomy:Ontobridge {key: 'name:' + side.taxonomy})
  WITH taxonomy.generation AS generation
  UNWIND side.roots AS id
  MATCH (:Ontobridge {key: generation + ':' + id})<-[:IS_A*0.. {ontobridge: generation}]-(below)
  WITH DISTINCT generation, below
  MATCH (below)<-[annotation:ANNOTATED_WITH {ontobridge: generation}]-(object)
  WHERE (side.evidence IS NULL OR
      any(tag IN split(coalesce(annotation.evidence, ''), '|') WHERE tag IN side.evidence))
    AND (side.qualifiers IS NULL OR
      any(tag IN split(coalesce(annotation.qualifiers, ''), '|') WHERE tag IN side.qualifiers))
  RETURN DISTINCT object
}
WITH both, object, count(*) AS found
WHERE found = 2 OR NOT both
RETURN count(object) AS n, collect(object.id) AS objects
