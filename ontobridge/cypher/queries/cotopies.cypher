// The semantic cotopy (sc) of each concept: itself, and all that is above or below it.
WITH {taxonomy: 'demo_component', ids: ['GO:0005634']} AS given
MATCH (taxonomy:Ontobridge {key: 'name:' + given.taxonomy})
WITH given, taxonomy.generation AS generation
UNWIND given.ids AS id
MATCH (concept:Ontobridge {key: generation + ':' + id})
RETURN id, COLLECT {
  MATCH (concept)-[:IS_A*0.. {ontobridge: generation}]->(above)
  WITH DISTINCT above RETURN above.id
} + COLLECT {
  MATCH (concept)<-[:IS_A*1.. {ontobridge: generation}]-(below)
  WITH DISTINCT below RETURN below.id
} AS cotopy
