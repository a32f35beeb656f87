# Elasticsearch, the search page and the odmiana command, for one machine. There is no login, so ports are
# published on loopback only. This folder (or ARTICLES) is /articles to the command:
#
#   docker compose up --detach    # the page is at http://127.0.0.1:8000
#   docker compose run --rm odmiana index /articles/demo/articles.jsonl
services:
  elasticsearch:
    image: elasticsearch:9.1.5
    environment:
      discovery.type: single-node
      xpack.security.enabled: "false"
      ES_JAVA_OPTS: -Xms1g -Xmx1g
    ports:
      - 127.0.0.1:9200:9200
    volumes:
      - indexes:/usr/share/elasticsearch/data
    healthcheck:
      test: [CMD, curl, -fs, "http://localhost:9200/_cluster/health?wait_for_status=yellow&timeout=2s"]
      interval: 5s
      retries: 36

  page:
    build: .
    environment: &index
      ODMIANA_INDEX: http://elasticsearch:9200/news
    ports:
      - 127.0.0.1:8000:8000
    read_only: true
    depends_on:
      elasticsearch:
        condition: service_healthy

  # For an application with an index of its own: docker compose up --detach --wait proxy
  proxy:
    build: .
    command: [proxy, --upstream, "http://elasticsearch:9200", --host, 0.0.0.0]
    profiles: [proxy]
    ports:
      - 127.0.0.1:9280:9280
    read_only: true
    restart: unless-stopped
    depends_on:
      elasticsearch:
        condition: service_healthy
    healthcheck:
      # The image has no curl.
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:9280/_odmiana/health')"]
      interval: 10s
      timeout: 5s
      start_period: 30s

  odmiana:
    build: .
    environment: *index
    command: [--help]
    # A command, not a daemon: `docker compose up` leaves it out.
    profiles: [command]
    depends_on:
      elasticsearch:
        condition: service_healthy
    volumes:
      - ${ARTICLES:-.}:/articles:ro

volumes:
  indexes:
