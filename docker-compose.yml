# Elasticsearch with the odmiana command beside it, for one machine. Security is off, so the port is
# published on loopback only. This folder (or ARTICLES) is /articles to the command:
#
#   docker compose run --rm odmiana index /articles/news.jsonl --index http://elasticsearch:9200/news
#   docker compose run --rm odmiana search "jan kowalski" --index http://elasticsearch:9200/news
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

  odmiana:
    build: .
    # A command, not a daemon: `docker compose up` leaves it out.
    profiles: [command]
    depends_on:
      elasticsearch:
        condition: service_healthy
    volumes:
      - ${ARTICLES:-.}:/articles:ro

volumes:
  indexes:
