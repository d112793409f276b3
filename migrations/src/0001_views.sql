CREATE SCHEMA IF NOT EXISTS data;

CREATE VIEW current_records AS
SELECT
    records.record, name, type, load, lists, series,
    coalesce(records.properties || hand.properties, records.properties) AS properties,
    records.properties AS loaded,
    coalesce(hand.properties, '{}') AS by_hand
FROM records
LEFT JOIN hand_properties AS hand ON hand.record = records.record AND hand.is_current
WHERE replaced_by IS NULL;

-- The same just after a load, with what had been set by hand at a time.
CREATE FUNCTION records_as_of(last integer, moment timestamptz) RETURNS SETOF current_records
LANGUAGE sql STABLE
BEGIN ATOMIC
    SELECT
        records.record, name, type, load, lists, series,
        coalesce(records.properties || hand.properties, records.properties),
        records.properties,
        coalesce(hand.properties, '{}')
    FROM records
    LEFT JOIN LATERAL (
        SELECT properties FROM hand_properties
        WHERE record = records.record AND set_at <= moment
        ORDER BY number DESC LIMIT 1
    ) AS hand ON true
    WHERE load <= last AND (replaced_by IS NULL OR replaced_by > last);
END;

-- The restricted loaders that this login was not given. Nothing is hidden from one that can read
-- the tables themselves.
CREATE VIEW hidden_loaders AS
SELECT id FROM loaders
WHERE is_restricted
    AND NOT has_table_privilege('event_blocks'::regclass, 'SELECT')
    AND id NOT IN (SELECT unnest(loaders) FROM sql_logins WHERE name = current_user);

CREATE VIEW hidden_records AS
SELECT record FROM feeds WHERE loader = ANY (ARRAY(SELECT id FROM hidden_loaders));

-- A barrier keeps a reader's own conditions, whose errors could quote a value, from hidden rows.
CREATE VIEW data.records WITH (security_barrier) AS
SELECT record, name, type, properties, load
FROM current_records AS own
WHERE NOT EXISTS (SELECT FROM hidden_records WHERE record = own.record);

-- The barrier stands before blocks are unnested, so that any condition on a record skips blocks.
CREATE VIEW visible_blocks WITH (security_barrier) AS
SELECT * FROM event_blocks AS own
WHERE NOT EXISTS (SELECT FROM hidden_records WHERE record = own.record);

-- Functions have standard bodies, which bind their names now and not by the reader's search path.

CREATE FUNCTION column_letters(number integer) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN number >= 702 THEN chr(64 + (number / 26 - 1) / 26) ELSE '' END
    || CASE WHEN number >= 26 THEN chr(65 + (number / 26 - 1) % 26) ELSE '' END
    || chr(65 + number % 26);

-- An id's pattern as a format for to_char. An id has no quotation mark or backslash to escape.
CREATE FUNCTION id_format(pattern text) RETURNS text
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN '"' || replace(replace(replace(replace(replace(pattern,
    '{eventtime}', '"YYYYMMDDHH24MISS"'), '{date}', '"YYYYMMDD"'),
    '{year}', '"YYYY"'), '{month}', '"MM"'), '{day}', '"DD"') || '"';

-- A row for each field of a block's events from `low` to `high`. Slices of the arrays are
-- unnested side by side, since subscripting them for each row is 50 times slower.
CREATE FUNCTION block_values(block visible_blocks, low integer, high integer)
RETURNS TABLE (
    event text, "time" timestamptz, field text, value double precision, "text" text,
    cell text, sheet integer, load integer
)
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT
        coalesce(item.id, to_char(
            to_timestamp(item.time / 1000::float8 + coalesce(item.zone_offset, field.zone_offset))
                AT TIME ZONE 'UTC',
            field.id_format
        )),
        to_timestamp(item.time / 1000::float8),
        field.name,
        nullif(item.number, 'NaN'),
        nullif(item.text, ''),
        column_letters(((place.cell >> 32) & 65535)::integer)
            || ((place.cell & 4294967295) + 1)::text,
        (place.cell >> 48)::integer,
        coalesce(item.load, field.load)
    FROM (
        SELECT
            unnest(block.fields) AS name,
            unnest(block.number_starts) AS number_start,
            unnest(block.text_starts) AS text_start,
            unnest(block.cell_starts) AS cell_start,
            unnest(block.first_cells) AS first_cell,
            unnest(block.cell_steps) AS cell_step,
            (block.offsets)[1] AS zone_offset,
            (block.loads)[1] AS load,
            id_format(block.id_pattern) AS id_format
        OFFSET 0
    ) AS field
    CROSS JOIN LATERAL (
        SELECT
            generate_series(low - 1, high - 1) AS position,
            unnest((block.ids)[low:high]) AS id,
            unnest((block.times)[low:high]) AS time,
            unnest((block.offsets)[low:high]) AS zone_offset,
            unnest((block.loads)[low:high]) AS load,
            unnest(CASE WHEN field.number_start >= 0
                THEN (block.numbers)[field.number_start + low:field.number_start + high]
            END) AS number,
            unnest(CASE WHEN field.text_start >= 0
                THEN (block.texts)[field.text_start + low:field.text_start + high]
            END) AS text,
            unnest(CASE WHEN field.cell_start >= 0
                THEN (block.cells)[field.cell_start + low:field.cell_start + high]
            END) AS cell
    ) AS item
    CROSS JOIN LATERAL (
        SELECT nullif(coalesce(item.cell, field.first_cell + field.cell_step * item.position), 0)
            AS cell
    ) AS place
    WHERE item.number <> 'NaN' OR item.text <> '';
END;

CREATE FUNCTION sheet_name(load integer, sheet integer) RETURNS text
LANGUAGE sql STABLE STRICT PARALLEL SAFE SECURITY DEFINER
RETURN (SELECT sheets[sheet] FROM loads WHERE number = load);

CREATE VIEW data.events AS
SELECT
    block.record, block.list, item.event, item.time, item.field, item.value, item.text, item.cell,
    sheet_name(item.load, item.sheet) AS sheet, block.zone, block.dsid, item.load
FROM visible_blocks AS block
CROSS JOIN LATERAL block_values(block, 1, block.count) AS item;

-- Unlike a filter on the view, this skips whole blocks by their times. Both ends are included.
CREATE FUNCTION data.events_between(first timestamptz, last timestamptz)
RETURNS SETOF data.events
LANGUAGE sql STABLE PARALLEL SAFE
BEGIN ATOMIC
    SELECT
        block.record, block.list, item.event, item.time, item.field, item.value, item.text,
        item.cell, sheet_name(item.load, item.sheet), block.zone, block.dsid, item.load
    FROM (
        -- The limits stand in for infinity, and for an end that is NULL.
        SELECT
            least(greatest(ceil(extract(epoch FROM first) * 1000), -1e15), 1e15)::bigint
                AS first_time,
            greatest(least(floor(extract(epoch FROM last) * 1000), 1e15), -1e15)::bigint
                AS last_time
    ) AS bounds
    JOIN visible_blocks AS block
        ON block.last_time >= bounds.first_time AND block.first_time <= bounds.last_time
    CROSS JOIN LATERAL (
        SELECT
            width_bucket(bounds.first_time - 1, block.times) + 1 AS low,
            width_bucket(bounds.last_time, block.times) AS high
        OFFSET 0
    ) AS slice
    CROSS JOIN LATERAL block_values(block, slice.low, slice.high) AS item;
END;
