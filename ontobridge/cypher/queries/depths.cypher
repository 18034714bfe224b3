// The depth of each concept: the fewest steps up to a root.
WITH {taxonomy: 'demo_component', ids: ['GO:0005634']} AS given
MATCH (taxonomy:Ontobridge {key: 'name:' + given.taxonomy})
WITH given, taxonomy.generation AS generation
UNWIND given.ids AS id
MATCH (concept:Ontobridge {key: generation + ':' + id})
CALL (concept, generation) {
  MATCH path = (concept)-[:IS_A*0.. {ontobridge: generation}]->(above)
  WITH above, min(length(path)) AS steps
  WHERE NOT EXISTS { (above)-[:IS_A {ontobridge: generation}]->() }
  RETURN min(steps) AS depth
}
RETURN id, depth
