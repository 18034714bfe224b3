"""Rewrite ontobridge/server/jars.tsv, the jars of the private server. Needs Maven.

Usage: python scripts/pin_jars.py NEO4J_VERSION BROWSER_VERSION
"""

import hashlib
import re
import subprocess
import sys
import tempfile
from pathlib import Path

PINNED = Path(__file__).resolve().parents[1] / "ontobridge" / "server" / "jars.tsv"
POM = """<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>ontobridge</groupId><artifactId>server</artifactId><version>0</version>
  <dependencies>
    <dependency>
      <groupId>org.neo4j</groupId><artifactId>neo4j</artifactId><version>{}</version>
    </dependency>
    <dependency>
      <groupId>org.neo4j.client</groupId><artifactId>neo4j-browser</artifactId><version>{}</version>
    </dependency>
  </dependencies>
</project>
"""
# group:name:jar[:classifier]:version:scope:path
DEPENDENCY = re.compile(r"(\S+?):(\S+?):jar(?::([^:]+))?:([^:]+):(?:compile|runtime):(.+?\.jar)")


def resolve(neo4j_version: str, browser_version: str) -> list[tuple[str, ...]]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "pom.xml").write_text(POM.format(neo4j_version, browser_version))
        options = ["includeScope=runtime", "outputAbsoluteArtifactFilename=true", "outputFile=list"]
        command = ["mvn", "--batch-mode", "--quiet", "--strict-checksums", "dependency:list"]
        subprocess.run([*command, *(f"-D{option}" for option in options)], cwd=folder, check=True)
        return DEPENDENCY.findall(Path(folder, "list").read_text())


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    rows = ["group\tname\tversion\tclassifier\tsize\tsha256"]
    for group, name, classifier, version, path in sorted(resolve(*sys.argv[1:])):
        content = Path(path).read_bytes()
        digest = hashlib.sha256(content).hexdigest()
        rows.append("\t".join([group, name, version, classifier, str(len(content)), digest]))
    PINNED.write_text("\n".join(rows) + "\n")
    print(f"Pinned {len(rows) - 1} jars in {PINNED}")


if __name__ == "__main__":
    main()
