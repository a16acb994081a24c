#!/usr/bin/env bash
# Installs the clients that tests/clients/ drives, each into a folder of its own under
# .venv-clients/. A client that is there already is left alone.
set -euo pipefail
cd "$(dirname "$0")/../.."
clients=.venv-clients

python_client() {
    local folder=$clients/$1
    shift
    [ -e "$folder/.ready" ] && return
    "${PYTHON:-python3}" -m venv "$folder"
    "$folder/bin/pip" install --quiet --disable-pip-version-check --only-binary :all: "$@"
    touch "$folder/.ready"
}

python_client cli duckdb-cli
python_client duckdb-1.4 'duckdb==1.4.*'
python_client duckdb-1.5 'duckdb==1.5.*'
python_client sqlalchemy duckdb-engine 'sqlalchemy<2'
python_client dbt dbt-duckdb 'dbt-core<1.12'

if [ ! -e $clients/node/.ready ]; then
    mkdir -p $clients/node
    npm install --silent --no-audit --no-fund --prefix $clients/node @duckdb/node-api
    touch $clients/node/.ready
fi
