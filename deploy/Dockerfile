FROM python:3.11-slim

# PNG exports need a font.
RUN apt-get update && apt-get install -y --no-install-recommends fonts-dejavu-core && rm -rf /var/lib/apt/lists/*

WORKDIR /source
COPY LICENSE README.md pyproject.toml requirements.txt ./
COPY scriptloom scriptloom
RUN pip install --no-cache-dir --constraint requirements.txt .

RUN useradd --create-home scriptloom && install -d -o scriptloom /models
USER scriptloom
WORKDIR /home/scriptloom
ENV SCRIPTLOOM_MODELS=/models
