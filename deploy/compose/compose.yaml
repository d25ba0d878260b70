# One host: the guard, its ledger, and monitoring. docs/deploy.md has the steps.
name: altguard

x-service: &service
  restart: unless-stopped
  security_opt: ["no-new-privileges:true"]
  logging: {driver: local}  # rotates, which the default does not

services:
  guard:
    <<: *service
    build: ../..
    image: altguard:0.1.0
    read_only: true
    cap_drop: [ALL]
    mem_limit: 1g
    # Calls in flight get 25 seconds, and the ledger is flushed after them.
    stop_grace_period: 40s
    # Part of the replica's name in the ledger, which would otherwise change with each container.
    hostname: guard
    environment:
      ALTGUARD_CONFIG: /etc/altguard/altguard.toml
      ALTGUARD_METRICS_PORT: "9464"
      ALTGUARD_ALLOWED_HOSTS: guard
      ALTGUARD_TOKEN: ${ALTGUARD_TOKEN:?set it in .env}
      ALTGUARD_READ_TOKEN: ${ALTGUARD_READ_TOKEN:?set it in .env}
      ALTGUARD_DATABASE_URL: postgresql://altguard_writer@postgres/altguard
      # For a .env that has no such password. The token already lets its holder add counts.
      PGPASSWORD: ${WRITER_PASSWORD:-$ALTGUARD_TOKEN}
      # Passed on if they are set, in .env or in the shell.
      ANTHROPIC_API_KEY:
      OPENAI_API_KEY:
      AWS_BEARER_TOKEN_BEDROCK:
      AWS_ACCESS_KEY_ID:
      AWS_SECRET_ACCESS_KEY:
      AWS_SESSION_TOKEN:
    volumes:
      # The folder and not the file: an editor replaces a file, and its mount would keep the old one.
      - ./guard:/etc/altguard:ro
      # The probes' state, and counts that a stop could not deliver.
      - guard:/var/lib/altguard
    ports: ["127.0.0.1:8080:8080"]
    networks: [default, ledger]
    # Only for the order of stopping. Serving does not wait for the database.
    depends_on: [postgres]

  postgres:
    <<: *service
    image: postgres:17
    environment:
      POSTGRES_USER: altguard
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    healthcheck:
      # By TCP, on which the server does not listen until its first set-up is done.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=altguard]
      interval: 15s
    volumes: ["postgres:/var/lib/postgresql/data"]
    networks: [ledger]

  # These two run once at each `up`. They alone hold the owner's password.
  roles:
    <<: *service
    restart: on-failure:5
    image: postgres:17
    user: postgres
    read_only: true
    cap_drop: [ALL]
    entrypoint: [psql, --no-psqlrc, --file=/roles.sql, "postgresql://altguard@postgres/altguard"]
    environment:
      PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
      WRITER_PASSWORD: ${WRITER_PASSWORD:-$ALTGUARD_TOKEN}
    volumes: ["../postgres/roles.sql:/roles.sql:ro"]
    networks: [ledger]
    depends_on:
      postgres: {condition: service_healthy}

  ledger:
    <<: *service
    restart: on-failure:5
    image: altguard:0.1.0
    pull_policy: never  # the guard's build makes it
    read_only: true
    cap_drop: [ALL]
    entrypoint: [altguard, ledger, --writer=altguard_writer]
    healthcheck: {disable: true}
    environment:
      ALTGUARD_CONFIG: /etc/altguard/altguard.toml
      ALTGUARD_DATABASE_URL: postgresql://altguard@postgres/altguard
      PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes: ["./guard:/etc/altguard:ro"]
    networks: [ledger]
    depends_on:
      roles: {condition: service_completed_successfully}

  prometheus:
    <<: *service
    image: prom/prometheus:v2.53.4
    cap_drop: [ALL]
    command:
      - --config.file=/etc/prometheus/prometheus.yml
      - --storage.tsdb.path=/prometheus
      # The default, 15 days, leaves little room beyond the drift rules' baselines.
      - --storage.tsdb.retention.time=90d
    volumes:
      - ./prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - ../../rules/prometheus:/etc/prometheus/rules:ro
      - prometheus:/prometheus
    ports: ["127.0.0.1:9090:9090"]

  alertmanager:
    <<: *service
    image: prom/alertmanager:v0.28.1
    cap_drop: [ALL]
    command:
      - --config.file=/etc/alertmanager/alertmanager.yml
      - --storage.path=/alertmanager
      - --cluster.listen-address=
    volumes:
      - ./alertmanager.yml:/etc/alertmanager/alertmanager.yml:ro
      - alertmanager:/alertmanager
    ports: ["127.0.0.1:9093:9093"]

  grafana:
    <<: *service
    image: grafana/grafana:11.6.0
    cap_drop: [ALL]
    environment:
      GF_SECURITY_ADMIN_PASSWORD: ${GRAFANA_PASSWORD:?set it in .env}
      GF_ANALYTICS_REPORTING_ENABLED: "false"
    volumes:
      - ../../dashboards/provisioning/datasources.yml:/etc/grafana/provisioning/datasources/altguard.yml:ro
      - ../../dashboards/provisioning/dashboards.yml:/etc/grafana/provisioning/dashboards/altguard.yml:ro
      - ../../dashboards:/var/lib/grafana/dashboards/altguard:ro
      - grafana:/var/lib/grafana
    ports: ["127.0.0.1:3000:3000"]

networks:
  ledger: {internal: true}

volumes:
  guard:
  postgres:
  prometheus:
  alertmanager:
  grafana:
