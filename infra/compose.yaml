# OpenSearch, Prefect with PostgreSQL, and a worker that serves one workspace's flows.
# POSTGRES_PASSWORD=... docker compose -f infra/compose.yaml up
name: mediadialog

services:
  opensearch:
    image: opensearchproject/opensearch:3.5.0
    environment:
      discovery.type: single-node
      # No port is published, so only the other services can reach it.
      DISABLE_SECURITY_PLUGIN: "true"
      DISABLE_INSTALL_DEMO_CONFIG: "true"
      OPENSEARCH_JAVA_OPTS: -Xms2g -Xmx2g
    volumes:
      - opensearch:/usr/share/opensearch/data
    healthcheck:
      test: [CMD, curl, --fail, "http://localhost:9200/_cluster/health"]
      interval: 10s
      retries: 30

  postgres:
    image: postgres:17
    environment:
      POSTGRES_USER: prefect
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD to letters and digits}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --username, prefect]
      interval: 5s
      retries: 30

  prefect:
    image: prefecthq/prefect:3.10.0-python3.11
    command: [prefect, server, start, --host, 0.0.0.0]
    environment:
      PREFECT_API_DATABASE_CONNECTION_URL: postgresql+asyncpg://prefect:${POSTGRES_PASSWORD}@postgres/prefect
      PREFECT_SERVER_ANALYTICS_ENABLED: "false"
      PREFECT_SERVER_API_CORS_ALLOWED_ORIGINS: http://127.0.0.1:4200
      PREFECT_SERVER_UI_API_URL: http://127.0.0.1:4200/api
    ports:
      - 127.0.0.1:4200:4200
    depends_on:
      postgres: {condition: service_healthy}
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://localhost:4200/api/health')"]
      interval: 10s
      retries: 30

  worker:
    build:
      context: ..
      dockerfile: infra/Dockerfile
    init: true
    command:
      - sh
      - -c
      - test -e params.yaml || mediadialog init . --set retrieval.engine=http://opensearch:9200 && exec mediadialog schedule
    environment:
      PREFECT_API_URL: http://prefect:4200/api
    volumes:
      - workspace:/workspace
      - cache:/home/worker/.cache
    depends_on:
      opensearch: {condition: service_healthy}
      prefect: {condition: service_healthy}
    restart: unless-stopped

volumes:
  cache:
  opensearch:
  postgres:
  workspace:
