# Two copies of Chalktrace on PostgreSQL, behind nginx. docs/operating.md explains it.
services:
  database:
    image: postgres:17
    environment:
      POSTGRES_USER: chalktrace
      POSTGRES_PASSWORD: ${DATABASE_PASSWORD:?put a password of letters and digits in deploy/.env}
    # A failed statement would otherwise be logged with its values, which are someone's table.
    command: postgres -c log_min_error_statement=panic -c log_error_verbosity=terse
    volumes: [database:/var/lib/postgresql/data]
    healthcheck:
      test: pg_isready -h 127.0.0.1 -U chalktrace
      interval: 2s
      retries: 30
    restart: unless-stopped
  chalktrace:
    build: ..
    environment:
      CHALKTRACE_DATABASE_URL: postgresql+psycopg://chalktrace:${DATABASE_PASSWORD}@database/chalktrace
      CHALKTRACE_PUBLIC_URL: ${PUBLIC_URL:-}
    deploy: {replicas: 2}
    depends_on:
      database: {condition: service_healthy}
    restart: unless-stopped
  proxy:
    image: nginx:stable
    ports: ["8080:8080"]
    volumes: [./nginx.conf:/etc/nginx/conf.d/default.conf:ro]
    depends_on: [chalktrace]
    restart: unless-stopped
volumes:
  database:
