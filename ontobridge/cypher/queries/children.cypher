// Each concept with its direct subconcepts.
WITH {taxonomy: 'demo_component', ids: ['GO:0005575']} AS given
MATCH (taxonomy:Ontobridge {key: 'name:' + given.taxonomy})
WITH given, taxonomy.generation AS generation
UNWIND given.ids AS id
MATCH (concept:Ontobridge {key: generation + ':' + id})
RETURN id, COLLECT {
  MATCH (concept)<-[:IS_A {ontobridge: generation}]-(child) RETURN child.id
} AS children
