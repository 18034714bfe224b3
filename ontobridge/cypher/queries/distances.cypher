// The fewest edges between two concepts, followed either way. It is null where no path joins them.
WITH {taxonomy: 'demo_component', pairs: [['GO:0005634', 'GO:0005739']]} AS given
MATCH (taxonomy:Ontobridge {key: 'name:' + given.taxonomy})
WITH given, taxonomy.generation AS generation
UNWIND given.pairs AS pair
MATCH (a:Ontobridge {key: generation + ':' + pair[0]})
MATCH (b:Ontobridge {key: generation + ':' + pair[1]})
OPTIONAL MATCH path = shortestPath((a)-[edges:IS_A*0..]-(b))
WHERE all(edge IN edges WHERE edge.ontobridge = generation)
RETURN pair[0] AS first, pair[1] AS second, length(path) AS distance
