# A whole database in the stored format, version 1. It is frozen: users hold such data, so a
# change to the format needs a new version, a new file beside this one, and a migration.
# Generation 9004 is what a killed load left behind, and `kept` is a retired concept.
nodes:
  store:
    labels: [Ontobridge, Store]
    properties: {key: store, format: 1, generation: 9004, garbage: [9004]}
  animals:
    labels: [Ontobridge, Taxonomy]
    properties:
      key: "name:v1_animals"
      name: v1_animals
      generation: 9001
      created: "2026-01-02T03:04:05+00:00"
      source: animals.obo
      version: "2026-01"
      sha256: a1
      concepts: 3
      edges: 2
      annotations: 3
      weighted: false
      obsolete: ["A:0"]
      evidence: ["", IDA, IEA]
      qualifiers: ["", is, resembles]
      report: >-
        {"source": "animals.obo", "format": "OBO", "version": "2026-01", "sha256": "a1",
        "read": {"concepts": 3, "edges": 2}, "left_out": {"obsolete concepts": 1},
        "noticed": {}, "examples": {"obsolete concepts": ["A:0"]}}
      annotation_report: >-
        {"source": "pets.gaf", "format": "GAF", "version": "", "sha256": "b2",
        "read": {"annotations": 4}, "left_out": {}, "noticed": {}, "examples": {}}
      revision: 6f1c1f0e-52f5-4c56-9a55-0d1f6f3f8a10
  animal:
    labels: [Ontobridge, Concept, In_v1_animals]
    properties: {key: "9001:A:1", taxonomy: v1_animals, id: "A:1", label: animal}
  cat:
    labels: [Ontobridge, Concept, In_v1_animals]
    properties:
      key: "9001:A:2"
      taxonomy: v1_animals
      id: "A:2"
      label: cat
      replaces: ["A:20", "A:21"]
      synonyms: [puss]
      definition: It purrs.
  fish:
    labels: [Ontobridge, Concept, In_v1_animals]
    properties: {key: "9001:A:3", taxonomy: v1_animals, id: "A:3", label: "A:3", unlabelled: true}
  places:
    labels: [Ontobridge, Taxonomy]
    properties:
      key: "name:v1_places"
      name: v1_places
      generation: 9002
      created: "2026-01-02T03:04:06+00:00"
      source: ""
      version: ""
      sha256: ""
      concepts: 2
      edges: 1
      annotations: 1
      weighted: true
      obsolete: []
      evidence: []
      qualifiers: []
      report: &blank >-
        {"source": "", "format": "", "version": "", "sha256": "", "read": {}, "left_out": {},
        "noticed": {}, "examples": {}}
      annotation_report: *blank
  place:
    labels: [Ontobridge, Concept, In_v1_places]
    properties: {key: "9002:P:1", taxonomy: v1_places, id: "P:1", label: place}
  house:
    labels: [Ontobridge, Concept, In_v1_places]
    properties: {key: "9002:P:2", taxonomy: v1_places, id: "P:2", label: house}
  tom:
    labels: [Ontobridge, Object]
    properties: {key: "object:v1_tom", id: v1_tom, label: Tom}
  nemo:
    labels: [Ontobridge, Object]
    properties: {key: "object:v1_nemo", id: v1_nemo, label: v1_nemo}
  run:
    labels: [Ontobridge, Run]
    properties:
      key: "name:v1_run"
      name: v1_run
      generation: 9003
      created: "2026-01-02T03:04:07+00:00"
      left: v1_animals
      right: v1_places
      measure: sebag
      rules: 2
      options: '{"left": "v1_animals", "right": "v1_places", "measure": "sebag", "top": 2}'
      provenance: '{"ontobridge": "1.0.0", "inputs": [], "options": null}'
      columns: [rank, antecedent, antecedent_label, consequent, consequent_label, score, n_ab,
        n_a, n_b, n, p_value, checked, note]
      types: [integer, text, text, text, text, float, integer, integer, integer, integer, float,
        boolean, text]
  staged:
    labels: [Ontobridge]
    properties: {key: "9004:A:9", taxonomy: v1_animals, id: "A:9", label: dodo}
  kept:
    labels: [Ontobridge, Retired]
    properties: {taxonomy: v1_animals, id: "A:8", label: yeti, comment: added by a user}
relationships:
  - [cat, IS_A, animal, {ontobridge: 9001}]
  - [fish, IS_A, animal, {ontobridge: 9001}]
  - [house, IS_A, place, {ontobridge: 9002, confidence: 0.5}]
  - [tom, ANNOTATED_WITH, cat, {ontobridge: 9001, evidence: IDA|IEA, qualifiers: is}]
  - [tom, ANNOTATED_WITH, cat, {ontobridge: 9001, evidence: IEA, qualifiers: resembles}]
  - [nemo, ANNOTATED_WITH, fish, {ontobridge: 9001}]
  - [tom, ANNOTATED_WITH, house, {ontobridge: 9002}]
  - [nemo, ANNOTATED_WITH, staged, {ontobridge: 9004}]
  - [cat, GAR, house, {ontobridge: 9003, run: v1_run, measure: sebag, rank: 1, score: .inf,
      n_ab: 1, n_a: 1, n_b: 1, n: 1, p_value: 1.0, checked: true, note: seen}]
  - [fish, GAR, place, {ontobridge: 9003, run: v1_run, measure: sebag, rank: 2,
      n_ab: 0, n_a: 0, n_b: 1, n: 1, p_value: 1.0, checked: false}]
