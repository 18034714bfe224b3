"""A lexicon as XML: `<concept value="reference term"><wikiarticle title="learned term"/>`."""

from ontobridge.loaders.documents import read_xml
from ontobridge.loaders.files import InputFile
from ontobridge.loaders.lists import grouped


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
