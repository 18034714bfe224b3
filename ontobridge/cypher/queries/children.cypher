// Each concept with its direct subconcepts.
WITH {taxonomy: 'component', ids: ['GO:0005634']} AS given
MATCH (taxonomy:Ontobridge {key: 'name:' + given.taxonomy})
WITH given, taxonomy.generation AS generation
UNWIND given.ids AS id
MATCH (concept:Ontobridge {key: generation + ':' + id})
RETURN id, COLLECT {
  MATCH (concept)<-[:IS_A {ontobridge: generation}]-(child) RETURN child.id
} AS children
