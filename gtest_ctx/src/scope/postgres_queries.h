// What the judge asks pg_catalog.
#ifndef GTEST_CTX_SCOPE_POSTGRES_QUERIES_H_
#define GTEST_CTX_SCOPE_POSTGRES_QUERIES_H_

#include <string_view>

namespace gtest_ctx::scope {

// Objects numbered below 16384 came with the server. Users can write the languages other than
// internal (12) and C (13), such as SQL (14).
inline constexpr std::string_view kSessionQuery = R"(
SELECT current_user AS login, session_user AS session_user, current_schemas(true) AS path,
  current_setting('server_version_num')::int >= 160000 AS newer,
  current_setting('standard_conforming_strings') = 'off' AS escapes,
  (SELECT json_object_agg(name, current_setting(name)) FROM unnest(ARRAY['timezone', 'datestyle',
     'intervalstyle', 'bytea_output']) AS name) AS formats,
  EXISTS (SELECT FROM pg_collation WHERE NOT collisdeterministic) AS loose,
  EXISTS (SELECT FROM pg_cast c JOIN pg_proc p ON p.oid = c.castfunc
          WHERE c.oid >= 16384 AND p.prolang NOT IN (12, 13)
            AND (c.castcontext <> 'e' OR c.casttarget IN ('json'::regtype, 'jsonb'::regtype)))
    AS hidden_casts,
  EXISTS (SELECT FROM pg_amproc a JOIN pg_proc p ON p.oid = a.amproc
          WHERE a.oid >= 16384 AND p.prolang NOT IN (12, 13)) AS hidden_orderings)";

inline constexpr std::string_view kSettingsQuery = R"(
SELECT DISTINCT lower(m[1]) AS name, coalesce(current_setting(m[1], true), '') AS value
FROM (SELECT pg_get_expr(polqual, polrelid) FROM pg_policy
      UNION ALL SELECT coalesce(pg_get_function_sqlbody(oid), prosrc) FROM pg_proc
      WHERE oid >= 16384) AS code (text),
  regexp_matches(text, 'current_setting\s*\(\s*''(\w+(?:\.\w+)+)''', 'gi') AS m
WHERE lower(m[1]) NOT IN (SELECT lower(name) FROM pg_settings) AND m[1] NOT ILIKE 'pg\_%')";

// Takes the setting that marks an assumed role. Two roles have the same policies when they have the
// rights of the same grantees and owners. A role that is a member of nothing has only its own.
inline constexpr std::string_view kRolesQuery = R"(
WITH owners AS (SELECT DISTINCT relowner AS oid FROM pg_class WHERE relrowsecurity),
  named AS (SELECT unnest(polroles) AS oid FROM pg_policy UNION TABLE owners),
  members AS (SELECT member AS oid FROM pg_auth_members UNION SELECT datdba FROM pg_database)
SELECT r.rolname AS name, r.oid IN (TABLE owners) AS owns,
  EXISTS (SELECT FROM unnest(r.rolconfig) AS s WHERE split_part(s, '=', 1) = '{}') AS assumed,
  first_value(r.rolname) OVER (PARTITION BY r.rolsuper OR r.rolbypassrls, CASE
    WHEN r.oid IN (TABLE members) THEN ARRAY(
      SELECT n.oid FROM named n
      WHERE CASE WHEN n.oid <> 0 THEN pg_has_role(r.oid, n.oid, 'USAGE') END ORDER BY 1)
    WHEN r.oid IN (TABLE named) THEN ARRAY[r.oid] ELSE ARRAY[]::oid[] END ORDER BY r.oid)
  AS policies_of
FROM pg_roles r)";

inline constexpr std::string_view kTypesQuery = R"(
WITH RECURSIVE based (oid, base, truncates, checked) AS (
  SELECT oid, oid, false, false FROM pg_type WHERE typtype <> 'd'
  UNION ALL
  SELECT t.oid, b.base, b.truncates OR t.typtypmod >= 0, b.checked OR EXISTS (
    SELECT FROM pg_constraint k JOIN pg_depend d ON d.objid = k.oid
    WHERE k.contypid = t.oid AND d.refclassid IN ('pg_proc'::regclass, 'pg_operator'::regclass))
  FROM pg_type t JOIN based b ON b.oid = t.typbasetype)
SELECT t.oid::int8, n.nspname AS schema, t.typname AS name, b.truncates, r.oid::int8 AS base,
  CASE WHEN t.typcollation IN (SELECT oid FROM pg_collation WHERE NOT collisdeterministic) THEN ''
       WHEN r.typtype = 'e' THEN 'enum'
       WHEN r.typtype <> 'b' THEN 'row'
       WHEN r.typcategory = 'A' THEN
         CASE WHEN (SELECT typtype FROM pg_type WHERE oid = r.typelem) IN ('b', 'e')
           THEN 'list' ELSE 'row' END
       WHEN r.oid < 16384 OR r.typname = 'citext' THEN r.typname::text ELSE '' END AS family,
  b.checked OR (r.typtype = 'c' AND EXISTS (SELECT FROM based WHERE checked)) OR EXISTS (
    SELECT FROM pg_cast c JOIN pg_proc p ON p.oid = c.castfunc
    WHERE c.casttarget = r.oid AND c.oid >= 16384 AND p.prolang NOT IN (12, 13)) AS runs_code
FROM based b JOIN pg_type t ON t.oid = b.oid JOIN pg_type r ON r.oid = b.base
  JOIN pg_namespace n ON n.oid = t.typnamespace)";

inline constexpr std::string_view kRelationsQuery = R"(
SELECT c.oid::int8, n.nspname AS schema, c.relname AS name, c.relkind AS kind,
  c.oid < 16384 OR n.nspname = 'information_schema' AS system,
  pg_table_is_visible(c.oid) AS visible,
  has_schema_privilege(n.oid, 'USAGE') AND has_any_column_privilege(c.oid, 'SELECT') AS readable,
  c.relkind <> 'p' AND EXISTS (SELECT FROM pg_inherits WHERE inhparent = c.oid) AS has_child_tables,
  ARRAY(SELECT inhparent::int8 FROM pg_inherits WHERE inhrelid = c.oid) AS parents,
  CASE WHEN c.relkind IN ('v', 'm') AND c.oid >= 16384 THEN pg_get_viewdef(c.oid) END AS definition,
  CASE WHEN NOT EXISTS (SELECT FROM pg_options_to_table(c.reloptions)
                        WHERE CASE option_name WHEN 'security_invoker' THEN option_value::bool END)
    THEN pg_get_userbyid(c.relowner) END AS reads_as,
  ARRAY(
    SELECT json_build_object('name', a.attname, 'type', a.atttypid::int8,
      'not_null', a.attnotnull AND c.relkind <> 'f',
      'generated_by', coalesce((SELECT pg_get_expr(adbin, adrelid) FROM pg_attrdef
                                WHERE a.attgenerated <> '' AND adrelid = c.oid AND adnum = a.attnum), ''),
      'loose', (SELECT oid::int8 FROM pg_collation
                WHERE oid = a.attcollation AND NOT collisdeterministic),
      'unique', (c.oid, a.attnum) IN (
        SELECT k.attrelid, k.attnum FROM pg_index i JOIN pg_opclass o ON o.oid = i.indclass[0]
          JOIN pg_attribute k ON k.attrelid = i.indrelid AND k.attnum = i.indkey[0]
        WHERE i.indisunique AND i.indisvalid AND i.indpred IS NULL AND i.indnkeyatts = 1
          AND o.opcdefault AND i.indcollation[0] = k.attcollation
          AND (o.opcintype <> 'text'::regtype OR k.atttypid IN (25, 1043)
               OR (SELECT typbasetype FROM pg_type WHERE oid = k.atttypid) IN (25, 1043))))
    FROM pg_attribute a WHERE a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
    ORDER BY a.attnum) AS columns
FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f', 'S'))";

// A key that refers to a partitioned table has a part for each partition, none of which holds
// alone.
inline constexpr std::string_view kReferencesQuery = R"(
SELECT k.conrelid::int8 AS source, k.confrelid::int8 AS target,
  k.convalidated AND NOT EXISTS (
    SELECT FROM pg_trigger WHERE tgconstraint = k.oid AND tgenabled NOT IN ('O', 'A')) AS enforced,
  ARRAY(SELECT attname FROM unnest(k.conkey) WITH ORDINALITY AS u (n, i)
        JOIN pg_attribute ON attrelid = k.conrelid AND attnum = n ORDER BY i) AS columns,
  ARRAY(SELECT attname FROM unnest(k.confkey) WITH ORDINALITY AS u (n, i)
        JOIN pg_attribute ON attrelid = k.confrelid AND attnum = n ORDER BY i) AS target_columns
FROM pg_constraint k WHERE k.contype = 'f' AND k.conparentid = 0)";

// For the roles in $1, a JSON array of names.
inline constexpr std::string_view kRowFiltersQuery = R"(
SELECT c.oid::int8, r.rolname AS role, (
  SELECT '(' || coalesce(string_agg(test, ' OR ') FILTER (WHERE polpermissive), 'false') || ')'
    || coalesce(' AND ' || string_agg(test, ' AND ') FILTER (WHERE NOT polpermissive), '')
  FROM pg_policy p, concat('(', pg_get_expr(p.polqual, p.polrelid), ')') AS test
  WHERE p.polrelid = c.oid AND p.polcmd IN ('r', '*') AND p.polqual IS NOT NULL AND EXISTS (
    SELECT FROM unnest(p.polroles) AS grantee
    WHERE CASE WHEN grantee = 0 THEN true ELSE pg_has_role(r.oid, grantee, 'USAGE') END)) AS filter
FROM pg_class c, pg_roles r
WHERE c.relrowsecurity AND NOT r.rolsuper AND NOT r.rolbypassrls
  AND (c.relforcerowsecurity OR NOT pg_has_role(r.oid, c.relowner, 'USAGE'))
  AND r.rolname::text IN (SELECT json_array_elements_text($1::json)))";

// skips_nulls is NULL except for an extension's aggregate whose parts are compiled and immutable.
inline constexpr std::string_view kFunctionsQuery = R"(
SELECT n.nspname AS schema, p.proname AS name, p.oid < 16384 AS built_in,
  p.prolang IN (12, 13) AS compiled, p.provolatile = 'i' AS immutable, p.prokind = 'a' AS aggregate,
  p.proretset AS set, p.provariadic <> 0 AS variadic, p.pronargdefaults AS defaults,
  coalesce(p.proallargtypes, p.proargtypes::oid[])::int8[] AS types,
  p.proargmodes AS modes, p.proargnames AS names, p.proconfig AS config,
  p.prorettype::int8 AS result, r.typrelid::int8 AS result_table,
  CASE WHEN p.prosecdef THEN pg_get_userbyid(p.proowner) END AS runs_as,
  CASE WHEN p.prolang = 14 AND p.oid >= 16384
    THEN coalesce(pg_get_function_sqlbody(p.oid), p.prosrc) END AS body,
  CASE WHEN p.prolang = (SELECT oid FROM pg_language WHERE lanname = 'plpgsql')
    AND coalesce(current_setting('plpgsql.variable_conflict', true), 'error') = 'error'
    THEN p.prosrc END AS plpgsql,
  p.prosqlbody IS NOT NULL AS bound, CASE WHEN r.typcategory = 'A' THEN r.typelem::int8 END AS element,
  p.oid IN (SELECT objid FROM pg_depend WHERE classid = 'pg_proc'::regclass AND deptype = 'e')
    AS of_extension,
  CASE WHEN p.prokind = 'a' AND p.oid >= 16384 THEN (
    SELECT step.proisstrict FROM pg_aggregate a JOIN pg_proc step ON step.oid = a.aggtransfn
    WHERE a.aggfnoid = p.oid AND EXISTS (
        SELECT FROM pg_depend WHERE classid = 'pg_proc'::regclass AND objid = p.oid AND deptype = 'e')
      AND NOT EXISTS (
        SELECT FROM pg_proc part WHERE (part.prolang NOT IN (12, 13) OR part.provolatile <> 'i')
          AND part.oid = ANY (ARRAY[a.aggtransfn, a.aggfinalfn, a.aggcombinefn, a.aggserialfn,
            a.aggdeserialfn, a.aggmtransfn, a.aggminvtransfn, a.aggmfinalfn]::oid[]))) END
    AS skips_nulls,
  EXISTS (SELECT FROM regexp_matches(p.proargdefaults::text, ':(?:op)?funcid (\d+)', 'g') AS m
          JOIN pg_proc d ON d.oid = m[1]::oid
          WHERE d.oid >= 16384 OR d.provolatile <> 'i' AND d.proname <> 'now') AS computed_defaults
FROM pg_proc p JOIN pg_namespace n ON n.oid = p.pronamespace JOIN pg_type r ON r.oid = p.prorettype
WHERE p.prokind <> 'p' AND NOT 'internal'::regtype = ANY (p.proargtypes))";

inline constexpr std::string_view kOperatorsQuery = R"(
SELECT o.oprname AS name, bool_or(NOT EXISTS (
  SELECT FROM pg_type WHERE oid IN (o.oprleft, o.oprright) AND oid >= 16384 AND typtype <> 'd'))
  AS on_built_in
FROM pg_operator o JOIN pg_proc p ON p.oid = o.oprcode
WHERE o.oid >= 16384 AND NOT (p.prolang IN (12, 13) AND p.provolatile <> 'v' AND EXISTS (
  SELECT FROM pg_depend WHERE classid = 'pg_operator'::regclass AND objid = o.oid AND deptype = 'e'))
GROUP BY 1)";

}  // namespace gtest_ctx::scope

#endif  // GTEST_CTX_SCOPE_POSTGRES_QUERIES_H_
