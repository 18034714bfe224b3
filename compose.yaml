# Neo4j in Docker, in place of the private server of `ontobridge db start`:
#
#   export NEO4J_URI=bolt://127.0.0.1:7687 NEO4J_PASSWORD=...   # 8 characters or more, no slash
#   docker compose up --wait
name: ontobridge
services:
  neo4j:
    image: neo4j:5.26
    ports:
      - 127.0.0.1:7474:7474
      - 127.0.0.1:7687:7687
    volumes:
      - data:/data
    # The image takes each NEO4J_* variable for a setting, so NEO4J_PASSWORD must stay outside.
    environment:
      # Without a password the image refuses to start. Requiring one here would also stop `down`.
      NEO4J_AUTH: neo4j/${NEO4J_PASSWORD:-}
      NEO4J_server_memory_heap_max__size: 2g
      NEO4J_server_memory_pagecache_size: 512m
      NEO4J_db_tx__log_preallocate: "false"
      NEO4J_db_tx__log_rotation_size: 32m
      NEO4J_db_tx__log_rotation_retention__policy: keep_none
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      NEO4J_server_bolt_telemetry_enabled: "false"
      NEO4J_browser_remote__content__hostname__whitelist: 127.0.0.1
      NEO4J_dbms_security_http__static__content__security__policy__header: >-
        default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline';
        base-uri 'none'; object-src 'none'; frame-ancestors 'none';
        connect-src 'self' ws://127.0.0.1:7687 ws://localhost:7687
      # Written by scripts/copy_guide.py.
      NEO4J_browser_post__connect__cmd: 'style {"node": {"diameter": "110px", "font-size": "11px", "border-width": "2px", "color": "#D9DCE1", "border-color": "#9AA1AC", "text-color-internal": "#1A1B1D"}, "node.Ontobridge": {"color": "#D9DCE1", "caption": "{name}"}, "node.Concept": {"color": "#D9DCE1", "caption": "{label}"}, "node.Taxonomy": {"color": "#D9DCE1", "caption": "{name}"}, "node.Run": {"color": "#D9DCE1", "caption": "{name}"}, "node.Store": {"color": "#D9DCE1", "caption": "format {format}"}, "node.Object": {"color": "#D9DCE1", "caption": "{label}", "diameter": "65px"}, "relationship": {"color": "#A5ABB6", "shaft-width": "2px", "font-size": "8px", "padding": "3px", "text-color-external": "#5E636A", "text-color-internal": "#FFFFFF", "caption": "<type>"}, "relationship.GAR": {"color": "#C2410C", "shaft-width": "6px", "font-size": "14px", "text-color-external": "#C2410C", "caption": "#{rank} {caption}"}}'
    healthcheck:
      test: [CMD, wget, --quiet, --output-document=/dev/null, "http://127.0.0.1:7474"]
      interval: 2s
      retries: 60

volumes:
  data:
