// n_a or n_b: how many of the objects have each concept, or one below it.
// With `objects: null` all count. `evidence` and `qualifiers` may list the tags that count.
WITH {taxonomy: 'demo_component', objects: null} AS given
MATCH (taxonomy:Ontobridge {key: 'name:' + given.taxonomy})
WITH given, taxonomy.generation AS generation, coalesce(
  given.objects, COLLECT { MATCH (object:Ontobridge:Object) RETURN object.id }
) AS ids
UNWIND ids AS id
MATCH (object:Ontobridge {key: 'object:' + id})
CALL (given, generation, object) {
  MATCH (object)-[annotation:ANNOTATED_WITH {ontobridge: generation}]->(annotated)
  WHERE (given.evidence IS NULL OR
      any(tag IN split(coalesce(annotation.evidence, ''), '|') WHERE tag IN given.evidence))
    AND (given.qualifiers IS NULL OR
      any(tag IN split(coalesce(annotation.qualifiers, ''), '|') WHERE tag IN given.qualifiers))
  MATCH (annotated)-[:IS_A*0.. {ontobridge: generation}]->(concept)
  RETURN DISTINCT concept
}
WITH concept, count(*) AS objects
RETURN collect(concept.id) AS concepts, collect(objects) AS counts
