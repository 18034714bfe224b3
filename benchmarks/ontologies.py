"""The ontology readers beside their peers: OBO, RDF, and a taxonomy of the size of NCBI's.

python -m benchmarks.ontologies [obo] [rdf] [large]
"""

import json
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from xml.sax.saxutils import escape

import numpy as np
import pyoxigraph as ox

from benchmarks.harness import GO_HPO, ONTOBRIDGE, need_shared_data, print_table, run
from ontobridge.api.reading import taxonomy_from
from ontobridge.loaders.options import TaxonomyOptions

LARGE = 2_000_000
OBO = "http://purl.obolibrary.org/obo/"
PREFIXES = {
    "rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "rdfs": "http://www.w3.org/2000/01/rdf-schema#",
    "owl": "http://www.w3.org/2002/07/owl#",
    "oboInOwl": "http://www.geneontology.org/formats/oboInOwl#",
    "obo": OBO,
}

# A reader's imports, an expression that reads `path`, and one for the is-a edges in `read`.
OURS = ("from ontobridge import read_taxonomy", "read_taxonomy(path)", "len(read.edges())")
OBONET = ("import obonet", "obonet.read_obo(path)", "sum(e[2] == 'is_a' for e in read.edges)")
RDFLIB = (
    "from rdflib import RDFS, Graph, URIRef",
    "Graph().parse(path)",
    "sum(isinstance(node, URIRef) for node in read.objects(None, RDFS.subClassOf))",
)
NETWORKX = (
    "import networkx as nx, pandas as pd",
    "nx.from_pandas_edgelist(pd.read_table(path, dtype=str).dropna(), 'id', 'parent',"
    " create_using=nx.DiGraph); assert nx.is_directed_acyclic_graph(read)",
    "len(read.edges)",
)
SCRIPT = """
import json, sys, time
{}
path, start, cpu = sys.argv[1], time.perf_counter(), time.process_time()
read = {}
print(json.dumps([time.perf_counter() - start, time.process_time() - cpu, {}]))
"""


def compare(path, peer_name, peer, times=1):
    """Time the reading alone, each in a process of its own. The edges must be as many."""
    rows, counts = [], set()
    for name, code in (("ontobridge", OURS), (peer_name, peer)):
        usages = [run([sys.executable, "-c", SCRIPT.format(*code), path]) for _ in range(times)]
        seconds, cpu, count = sorted(json.loads(usage.stdout) for usage in usages)[times // 2]
        counts.add(count)
        rows.append({"reader": name, "seconds": seconds, "CPU": cpu, "peak MB": usages[0].peak_mb})
    if len(counts) > 1:
        sys.exit(f"The readers disagree on {path}: {counts}")
    file = {"file": path.name, "MB": path.stat().st_size / 1e6}
    return [file | row | {"times ours": row["seconds"] / rows[0]["seconds"]} for row in rows]


def apart(write, folder):
    """In a process of its own, since a child's peak memory starts at that of its parent."""
    with ProcessPoolExecutor(1) as pool:
        return pool.submit(write, folder).result()


def obo(folder):
    need_shared_data()
    print_table([row for path in GO_HPO[:2] for row in compare(path, "obonet", OBONET, times=3)])


def owl_lines(go):
    """GO in the shape of its OWL release, with an axiom that gives each definition's source."""
    yield "<rdf:RDF " + " ".join(f'xmlns:{k}="{iri}"' for k, iri in PREFIXES.items()) + ">"
    for id_, label in zip(go.ids, go.labels, strict=True):
        yield f'<owl:Class rdf:about="{purl(id_)}">'
        yield f"<rdfs:label>{escape(label)}</rdfs:label><oboInOwl:id>{id_}</oboInOwl:id>"
        for parent in go.parents(id_):
            yield f'<rdfs:subClassOf rdf:resource="{purl(parent)}"/>'
        for whole in go.wholes.get(id_, ()):
            yield f"""<rdfs:subClassOf><owl:Restriction>
                <owl:onProperty rdf:resource="{OBO}BFO_0000050"/>
                <owl:someValuesFrom rdf:resource="{purl(whole)}"/>
            </owl:Restriction></rdfs:subClassOf>"""
        for text, scope in go.other_synonyms.get(id_, ()):
            tag = f"oboInOwl:has{scope.title()}Synonym"
            yield f"<{tag}>{escape(text)}</{tag}>"
        definition = escape(go.definitions.get(id_, label))
        yield f"""<obo:IAO_0000115>{definition}</obo:IAO_0000115></owl:Class>
        <owl:Axiom>
            <owl:annotatedSource rdf:resource="{purl(id_)}"/>
            <owl:annotatedProperty rdf:resource="{OBO}IAO_0000115"/>
            <owl:annotatedTarget>{definition}</owl:annotatedTarget>
            <oboInOwl:hasDbXref>GOC:go_curators</oboInOwl:hasDbXref>
        </owl:Axiom>"""
    yield "</rdf:RDF>"


def purl(id_):
    return OBO + id_.replace(":", "_")


def write_go_as_rdf(folder):
    xml, turtle = folder / "go.owl", folder / "go.ttl"
    go = taxonomy_from(GO_HPO[0], TaxonomyOptions(with_text=True))
    xml.write_text("\n".join(owl_lines(go)), "utf-8")
    ox.serialize(ox.parse(path=xml, format=ox.RdfFormat.RDF_XML), turtle, prefixes=PREFIXES)
    return xml, turtle


def rdf(folder):
    need_shared_data()
    print_table(
        [row for path in apart(write_go_as_rdf, folder) for row in compare(path, "rdflib", RDFLIB)]
    )


def write_large(folder):
    """A random tree with shuffled numbers as ids, and 20,000 objects on it and on a small one."""
    rng = np.random.default_rng(0)
    ids = rng.permutation(LARGE) + 1
    parents = ids[(rng.random(LARGE) * np.arange(LARGE) / 2).astype(int)].tolist()
    with (folder / "large.tsv").open("w") as table, (folder / "nodes.dmp").open("w") as dump:
        table.write("id\tparent\tlabel\n")
        for id_, parent in zip(ids.tolist(), parents, strict=True):
            table.write(f"{id_}\t{parent if parent != id_ else ''}\ttaxon {id_}\n")
            dump.write(f"{id_}\t|\t{parent}\t|\tspecies\t|\n")
    small = "".join(f"s{n}\ts{n // 3}\n" for n in range(1, 300))
    (folder / "small.tsv").write_text(f"id\tparent\n{small}")
    sides = {"a.tsv": rng.choice(ids, 20_000), "b.tsv": [f"s{n}" for n in rng.choice(300, 20_000)]}
    for name, concepts in sides.items():
        rows = "".join(f"o{number}\t{concept}\n" for number, concept in enumerate(concepts))
        (folder / name).write_text(f"object\tconcept\n{rows}")


def large(folder):
    apart(write_large, folder)
    print_table(compare(folder / "large.tsv", "pandas and networkx", NETWORKX))
    rest = [folder / "small.tsv", "-a", folder / "a.tsv", "-b", folder / "b.tsv"]
    run([*ONTOBRIDGE, "mine", folder / "small.tsv", *rest[:2], rest[4], *rest[3:]])  # Compiles.
    rows = []
    for name in ("large.tsv", "nodes.dmp"):
        usage = run([*ONTOBRIDGE, "mine", folder / name, *rest])
        rows.append({"whole mine on": name, "seconds": usage.seconds, "peak MB": usage.peak_mb})
    print_table(rows)


if __name__ == "__main__":
    parts = {"obo": obo, "rdf": rdf, "large": large}
    for part in sys.argv[1:] or parts:
        with tempfile.TemporaryDirectory() as scratch:
            parts[part](Path(scratch))
