"""The syntaxes of OWL that are not RDF. They are recognised, to say how to convert them."""

from typing import NoReturn

from ontobridge.loaders.io.files import InputFile


def read_taxonomy(file: InputFile, options: object) -> NoReturn:
    if file.opening.lstrip().startswith("<"):
        syntax = "OWL/XML"
    else:
        syntax = f"OWL {'Manchester' if 'Prefix:' in file.opening else 'functional'} syntax"
    raise file.error(
        f"this is {syntax}, which cannot be read",
        f"Convert it with `robot convert --input {file.name} --output converted.ttl`, "
        "or save it from Protégé as RDF/XML or Turtle.",
    )


read_annotations = read_taxonomy
