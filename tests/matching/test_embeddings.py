"""`model`, with a real one."""

import shutil

import numpy as np
import pytest

from ontobridge import OntobridgeError
from ontobridge.api.matching import match
from ontobridge.loaders.embeddings import files
from ontobridge.loaders.embeddings.model import SentenceModel
from tests.matching.toys import said, taxonomy

LEFT, RIGHT = taxonomy("L", "physician", "heart"), taxonomy("R", "truck", "doctor", "Heart")


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("ONTOBRIDGE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture(scope="module")
def downloaded():
    try:
        return files.find_model(files.EXAMPLE)
    except OntobridgeError as error:
        pytest.skip(str(error))


@pytest.fixture
def folder(downloaded, tmp_path):
    (tmp_path / "model").mkdir()
    for path in (downloaded.network, downloaded.tokenizer):
        (tmp_path / "model" / path.name).symlink_to(path)
    return tmp_path / "model"


def test_a_model_finds_a_link_that_shares_no_letters(downloaded):
    assert (0, 1) not in said(match(LEFT, RIGHT, all=True))
    links = match(LEFT, RIGHT, model=files.EXAMPLE, top=2)
    assert list(said(links)) == [(1, 2), (0, 1)]
    assert links.evidence[1] == "embeddings"
    assert links.attrs["inputs"][-1]["sha256"] == downloaded.digest()


def test_vectors_are_kept_and_do_not_depend_on_their_company(folder, cache, monkeypatch):
    texts = ["red fox", "blue whale", "a very long name " * 100, "red fox"]
    model = SentenceModel(folder)
    together = model.embed(texts)
    shutil.rmtree(cache)
    assert np.array_equal(np.concatenate([model.embed([text]) for text in texts]), together)
    monkeypatch.setattr(model, "_network", None)
    assert np.array_equal(model.embed(texts), together)


def test_a_damaged_cache_costs_only_time(folder, cache, caplog):
    model = SentenceModel(folder)
    before = model.embed(["heart"])
    next(cache.rglob("*.sqlite")).write_text("not a database" * 100)
    assert np.array_equal(model.embed(["heart"]), before)
    assert caplog.text.count("Vectors are not kept") == 1


def test_a_damaged_model_is_named(folder):
    (folder / "model.onnx").unlink()
    (folder / "model.onnx").write_text("cut off")
    with pytest.raises(OntobridgeError, match="model: it does not run"):
        match(LEFT, RIGHT, model=folder)


def test_a_missing_model_names_the_folder(tmp_path):
    with pytest.raises(OntobridgeError, match="absent: there is no such folder"):
        match(LEFT, RIGHT, model=str(tmp_path / "absent"))
    with pytest.raises(OntobridgeError, match=r"a model needs tokenizer\.json and model\.onnx"):
        match(LEFT, RIGHT, model=tmp_path)


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setattr(files, "MODULES", ("not_installed",))
    with pytest.raises(OntobridgeError, match="needs the embeddings extra"):
        match(LEFT, RIGHT, model=files.EXAMPLE)
