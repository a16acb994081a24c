// Like with_duckdb.py, through the Node client.
const { readFileSync } = require("node:fs");
const { DuckDBInstance } = require("@duckdb/node-api");

async function main() {
  const instance = await DuckDBInstance.create(process.argv[2], { access_mode: "READ_ONLY" });
  const connection = await instance.connect();
  const results = [];
  for (const statement of JSON.parse(readFileSync(0, "utf8"))) {
    results.push((await connection.runAndReadAll(statement)).getRowsJS());
  }
  console.log(JSON.stringify(results, (_, value) => (typeof value === "bigint" ? Number(value) : value)));
}

main();
