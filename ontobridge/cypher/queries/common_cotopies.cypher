// The common semantic cotopy (csc) of each concept: those above or below it whose ids the other
// taxonomy has too.
WITH {taxonomy: 'demo_component', other: 'demo_component', ids: ['GO:0005634']} AS given
MATCH (taxonomy:Ontobridge {key: 'name:' + given.taxonomy})
MATCH (other:Ontobridge {key: 'name:' + given.other})
WITH given, taxonomy.generation AS generation, other.generation + ':' AS otherPrefix
UNWIND given.ids AS id
MATCH (concept:Ontobridge {key: generation + ':' + id})
WITH id, otherPrefix, COLLECT {
  MATCH (concept)-[:IS_A*1.. {ontobridge: generation}]->(above)
  WITH DISTINCT above RETURN above.id
} + COLLECT {
  MATCH (concept)<-[:IS_A*1.. {ontobridge: generation}]-(below)
  WITH DISTINCT below RETURN below.id
} AS related
RETURN id, COLLECT {
  UNWIND related AS relative
  MATCH (:Ontobridge {key: otherPrefix + relative})
  RETURN relative
} AS cotopy
