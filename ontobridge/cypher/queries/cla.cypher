// The CLA of each pair: over its least common subsumers, the largest
// (depth + 1) / (depth + 1 + the steps up from both). It is 0 with no common ancestor.
WITH {taxonomy: 'demo_component', pairs: [['GO:0005634', 'GO:0005739']]} AS given
MATCH (taxonomy:Ontobridge {key: 'name:' + given.taxonomy})
UNWIND given.pairs AS pair
UNWIND [0, 1] AS side
// The ancestors of a concept are found once, however many pairs it is in.
WITH taxonomy.generation AS generation, pair[side] AS id, collect([pair, side]) AS uses
MATCH (concept:Ontobridge {key: generation + ':' + id})
CALL (concept, generation) {
  MATCH path = (concept)-[:IS_A*0.. {ontobridge: generation}]->(above)
  WITH above, min(length(path)) AS up
  WITH above, up, [(above)-[:IS_A {ontobridge: generation}]->(parent) | parent] AS parents
  RETURN {nodes: collect(above), up: collect(up), parents: collect(parents)} AS line
}
UNWIND uses AS use
WITH generation, use[0] AS pair,
  collect(CASE use[1] WHEN 0 THEN line END)[0] AS a,
  collect(CASE use[1] WHEN 1 THEN line END)[0] AS b
WHERE a IS NOT NULL AND b IS NOT NULL
// A common ancestor is least unless it is the parent of another.
WITH generation, pair, a, b,
  [i IN range(0, size(a.nodes) - 1) WHERE a.nodes[i] IN b.nodes] AS common
WITH generation, pair, [
  i IN common WHERE none(j IN common WHERE a.nodes[i] IN a.parents[j]) |
  [a.nodes[i], a.up[i], b.up[[j IN range(0, size(b.nodes) - 1) WHERE b.nodes[j] = a.nodes[i]][0]]]
] AS least
UNWIND CASE least WHEN [] THEN [null] ELSE least END AS found
WITH generation, found[0] AS subsumer, collect([pair, found[1], found[2]]) AS uses
CALL (subsumer, generation) {
  MATCH path = (subsumer)-[:IS_A*0.. {ontobridge: generation}]->(above)
  WITH above, min(length(path)) AS steps
  WHERE NOT EXISTS { (above)-[:IS_A {ontobridge: generation}]->() }
  RETURN min(steps) AS depth
}
UNWIND uses AS use
RETURN use[0][0] AS first, use[0][1] AS second,
  coalesce(max((depth + 1.0) / (depth + 1 + use[1] + use[2])), 0.0) AS cla
