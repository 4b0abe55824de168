-- Each macro is a chain of string functions on one column. DuckDB runs such a chain once per
-- distinct value rather than once per row, which is what makes feature tests quick.

-- One value of a bundle such as 'Gender=Fem|Number=Sing'. The name is read as a regex.
CREATE MACRO feature(bundle, name) AS
    nullif(regexp_extract(bundle, '(?:^|[|])' || name || '=([^|]*)', 1), '');

-- Whether a regex covers the whole value.
CREATE MACRO full_match(value, regex) AS regexp_extract(value, '^(?:' || regex || ')$', 0) <> '';

-- A bundle as a MAP. Items that lack a name or a value are left out.
CREATE MACRO bundle_map(bundle) AS coalesce(
    try_cast(
        '{' || rtrim(replace(
            regexp_replace(
                '|' || replace(regexp_replace(bundle, '["\\]', '\\\0', 'g'), '|', '||') || '|',
                '\|([^|=]+)=([^|]+)\||\|[^|]*\|', '"\1"="\2",', 'g'),
            '""="",', ''), ',') || '}'
        AS MAP(VARCHAR, VARCHAR)),
    MAP {});
