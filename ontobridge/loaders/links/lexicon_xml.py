"""A lexicon as XML: `<concept value="reference term"><wikiarticle title="learned term"/>`."""

from ontobridge.loaders.annotations.lists import grouped
from ontobridge.loaders.io.documents import read_xml
from ontobridge.loaders.io.files import InputFile


def read_lexicon(file: InputFile) -> dict[str, list[str]]:
    pairs = [
        (article.get("title", "").strip(), concept.get("value", "").strip())
        for concept in read_xml(file).iter("concept")
        for article in concept.iter("wikiarticle")
    ]
    if not pairs or not all(map(all, pairs)):
        fix = "Put each <wikiarticle title=...> inside a <concept value=...>."
        raise file.error("an entry lacks its learned or its reference term", fix)
    return grouped(pairs)
