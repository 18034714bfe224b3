import secrets

import pandas as pd

import ontobridge


def test_the_database_gives_what_the_files_give(neo4j_server, small):
    server, own = neo4j_server, f"t{secrets.token_hex(4)}_"
    a, b = (side.assign(object=own + side.object) for side in small[2:])
    with ontobridge.connect(
        server.uri, username=server.username, password=server.password
    ) as store:
        store.load(f"{own}left", small.left, a)
        store.load(f"{own}right", small.right, b)
        for command in (ontobridge.predict, ontobridge.audit, ontobridge.crosswalk):
            stored = command(f"{own}left", f"{own}right", store=store)
            assert len(stored)
            pd.testing.assert_frame_equal(stored, command(*small[:2], a, b), check_exact=True)
