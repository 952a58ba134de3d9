# The app, two workers and PostgreSQL. Put POSTGRES_PASSWORD, a model's key and any settings in .env.
x-footnote: &footnote
  build: .
  restart: unless-stopped
  init: true
  env_file: .env
  environment:
    FOOTNOTE_DATABASE_URL: postgresql://footnote@database/footnote
    PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
  depends_on:
    database:
      condition: service_healthy

services:
  app:
    <<: *footnote
    ports:
      - 127.0.0.1:8501:8501

  worker:
    <<: *footnote
    command: [footnote, worker]
    # The image's check asks the app's health route, which a worker does not serve.
    healthcheck:
      disable: true
    deploy:
      replicas: 2

  database:
    image: postgres:15
    restart: unless-stopped
    environment:
      POSTGRES_USER: footnote
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, footnote]
      interval: 5s

volumes:
  database:
