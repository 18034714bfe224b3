"""How files are read. `read_taxonomy` and `read_annotations` document each option."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from ontobridge.toolkit.options import Names, Options, PathLike

Where = Names | Mapping[str, object]  # "COLUMN=VALUES", or the values by column
HierarchyKind = Literal["parent", "prefix", "path", "levels"]


@dataclass(frozen=True, kw_only=True)
class TextOptions(Options):
    encoding: str = "utf-8"


@dataclass(frozen=True, kw_only=True)
class OntologyOptions(TextOptions):
    """Those of every command that reads a taxonomy."""

    relations: Names = ()
    language: str = "en"
    break_cycles: bool = False


@dataclass(frozen=True, kw_only=True)
class TaxonomyOptions(OntologyOptions):
    NOT_RECORDED = ("with_text", "keep_cycles")

    id_column: str | None = None
    parent_column: str | None = None
    label_column: str | None = None
    hierarchy: HierarchyKind = "parent"
    names: PathLike | None = None
    # These two are set by the command, not by the user.
    with_text: bool = False  # also read synonyms and definitions
    keep_cycles: bool = False

    def check(self) -> None:
        self.settle_as_lists("relations")


@dataclass(frozen=True, kw_only=True)
class CorpusOptions(TextOptions):
    seed_articles: Names = ()
    language: str = OntologyOptions.language

    def check(self) -> None:
        self.settle_as_lists("seed_articles")


@dataclass(frozen=True, kw_only=True)
class AnnotationOptions(TextOptions):
    NOT_RECORDED = ("with_sources",)

    object_column: str | None = None
    concept_column: str | None = None
    separator: str | None = None
    where: Where = ()
    with_sources: bool = False  # set by the command: also read where each annotation comes from
