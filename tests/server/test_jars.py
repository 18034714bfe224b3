import hashlib
from concurrent.futures import ThreadPoolExecutor

import pytest

from ontobridge import OntobridgeError
from ontobridge.server.jars import Jar, fetch, pinned

FILES = {
    "/org/example/plain/1.0/plain-1.0.jar": b"plain" * 100,
    "/org/example/native/2.0/native-2.0-linux.jar": b"native" * 100,
}
PLAIN, NATIVE = FILES


def jar(name, version, classifier, content):
    digest = hashlib.sha256(content).hexdigest()
    return Jar("org.example", name, version, classifier, len(content), digest)


JARS = [jar("plain", "1.0", "", FILES[PLAIN]), jar("native", "2.0", "linux", FILES[NATIVE])]
COMPLETE = {"plain-1.0.jar": FILES[PLAIN], "native-2.0-linux.jar": FILES[NATIVE]}


def held(folder):
    return {path.name: path.read_bytes() for path in folder.glob("*.jar")}


@pytest.fixture(autouse=True)
def stocked(mirror):
    mirror.files.update(FILES)


def test_jars_are_fetched_once_even_by_several_at_a_time(mirror, tmp_path):
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: fetch("jars", JARS, tmp_path, mirror.url + "/"), range(4)))
    assert held(tmp_path) == COMPLETE
    assert sorted(mirror.asked) == sorted(FILES)


def test_an_interrupted_download_resumes(mirror, tmp_path):
    fetch("jars", JARS[:1], tmp_path, mirror.url)
    mirror.cut_off.add(NATIVE)
    with pytest.raises(OntobridgeError, match=r"native-2.0-linux.jar.*download failed.*resumes"):
        fetch("jars", JARS, tmp_path, mirror.url)
    assert list(held(tmp_path)) == ["plain-1.0.jar"]

    mirror.cut_off.clear()
    (tmp_path / "partial" / "left-by-a-kill.jar").write_bytes(b"half")
    fetch("jars", JARS, tmp_path, mirror.url)
    assert held(tmp_path) == COMPLETE
    assert mirror.asked == [PLAIN, NATIVE, NATIVE]
    assert not list((tmp_path / "partial").iterdir())


def test_a_damaged_jar_is_fetched_again(mirror, tmp_path):
    fetch("jars", JARS, tmp_path, mirror.url)
    (tmp_path / "plain-1.0.jar").write_bytes(FILES[PLAIN].upper())
    fetch("jars", JARS, tmp_path, mirror.url)
    assert held(tmp_path) == COMPLETE


def test_a_jar_with_another_hash_is_refused(mirror, tmp_path):
    mirror.files[PLAIN] = b"<html>Sign in to this network</html>"
    with pytest.raises(OntobridgeError, match="pinned SHA-256"):
        fetch("jars", JARS[:1], tmp_path, mirror.url)
    assert not held(tmp_path)


def test_a_mirror_without_the_jar_is_named_as_the_cause(mirror, tmp_path):
    with pytest.raises(OntobridgeError, match=r"does not serve it.*with mirror"):
        fetch("jars", JARS, tmp_path, mirror.url + "/elsewhere")


def test_a_mirror_must_be_a_url(tmp_path):
    with pytest.raises(OntobridgeError, match="Begin it with https://"):
        fetch("jars", JARS, tmp_path, "127.0.0.1/maven")


def test_a_cache_that_cannot_be_written_is_named_as_the_cause(mirror, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(OntobridgeError, match="ONTOBRIDGE_CACHE"):
        fetch("jars", JARS, tmp_path / "file" / "jars", mirror.url)


def test_the_pinned_jars_can_share_a_folder():
    jars = pinned()
    assert len({jar.filename for jar in jars}) == len(jars) > 200
