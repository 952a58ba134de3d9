FROM python:3.11-slim-bookworm

RUN useradd --create-home footnote && install -d -o footnote /data

WORKDIR /src
COPY requirements.txt .
RUN pip install --no-cache-dir --requirement requirements.txt
COPY . .
RUN pip install --no-cache-dir --no-deps .

USER footnote
WORKDIR /home/footnote
# The SQLite database and the local model, if either is used.
ENV FOOTNOTE_DATA_DIR=/data HF_HOME=/data/models STREAMLIT_SERVER_HEADLESS=true
VOLUME /data

EXPOSE 8501
HEALTHCHECK --start-period=30s \
    CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8501/health', timeout=5)"]
CMD ["footnote", "serve", "--host", "0.0.0.0", "--port", "8501"]
