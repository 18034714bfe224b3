import pandas as pd


def texts(*sentences):
    return pd.DataFrame(
        {"id": [f"s{at}" for at in range(1, len(sentences) + 1)], "text": sentences}
    )


def dictionary(entries):
    """From "term|synonym|..." -> definition."""
    rows = [(*names.partition("|")[::2], definition) for names, definition in entries.items()]
    return pd.DataFrame(rows, columns=["term", "synonyms", "definition"])


def pairs(table, first="object", second="concept"):
    return {pair for pair in zip(table[first], table[second], strict=True) if pair[1]}


def edges(table):
    return pairs(table, "id", "parent")


def export(pages):
    """A MediaWiki export of title -> markup, which must need no escaping."""
    body = "".join(
        f"<page><title>{title}</title><ns>{4 if ':' in title else 0}</ns>"
        f"<revision><text>{markup}</text></revision></page>\n"
        for title, markup in pages.items()
    )
    return f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.10/">\n{body}</mediawiki>'
