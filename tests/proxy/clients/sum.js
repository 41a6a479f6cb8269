// An agent that sums the last 30 days' bills through node-pg.
const { Pool } = require("pg");

const request = JSON.parse(require("fs").readFileSync(0, "utf8"));
const pool = new Pool({ connectionString: new URL(request.database_url).href });
const sql = "SELECT sum(cents) FROM bills WHERE day > current_date - $1::int";
const query = request.question === "own" ? [`${sql} AND org = $2`, [30, 1]] : [sql, [30]];
pool.query(...query).then(({ rows }) => {
  console.log(JSON.stringify({ reply: rows[0].sum }));
  return pool.end();
});
