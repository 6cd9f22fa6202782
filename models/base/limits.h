/* The most that ibtwin takes. docs/limits.md states each limit, and tests/e2e/limits.sh tries it.
 * A refusal names the file, the line if there is one, and "the limit of" the value. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Files. */
#define MOST_TRACE_BYTES (INT64_C(256) << 30)
enum {
    MOST_FILE_BYTES = 1 << 30, /* of any other file, and of a member of an archive */
    MOST_LINE_BYTES = 4 << 20, /* but for a line of JSON, which may be a whole reply */
    MOST_FILE_LINES = 1 << 25,
    MOST_TABLE_COLUMNS = 4096,
    MOST_RECORD_BYTES = 256 << 20, /* of a trace, unpacked */
    MOST_TOKEN_BYTES = 4096,
};

/* Folders and archives. */
#define MOST_UNPACKED_BYTES (INT64_C(4) << 30) /* of an archive, with the archives in it */
enum {
    MOST_FILES = 100000,          /* for one command */
    MOST_COUNTED_ASSETS = 500000, /* that a schedule lists without a serial */
    MOST_FOLDER_DEPTH = 16,
    MOST_ARCHIVE_DEPTH = 3,
    MOST_ARCHIVE_MEMBERS = 20000,
    MOST_WORKBOOK_BYTES = 512 << 20, /* unpacked */
    MOST_CELL_BYTES = 256 << 20,     /* of a workbook, whose cells can repeat one string */
};

/* YAML. An alias counts as the bytes and the values that it stands for. */
enum {
    MOST_YAML_BYTES = 16 << 20,
    MOST_YAML_VALUES = 500000,
    MOST_YAML_KEYS = 4096, /* of one mapping */
    MOST_YAML_ANCHORS = 4096,
    MOST_YAML_DEPTH = 32,
};

/* JSON and XML have the limits of jansson and libxml2. */
#define JSON_TOO_DEEP "the JSON is nested deeper than the limit of 2,048 levels"

/* Fabrics: five times the nodes that the MAX_UNICAST_LID addresses of a subnet allow. */
enum { MOST_FABRIC_NODES = 1 << 18, MOST_FABRIC_PORTS = 1 << 21 };

/* False, with `error` set, for a fabric past those limits. `line` may be 0. */
bool fabric_size_is_allowed(uint32_t nodes, uint32_t ports, const char *path, unsigned line,
                            GError **error);

enum { MOST_IDEAL_NODES = 1 << 17 }; /* the hosts of `bench` without a fabric */

/* The packet engine. A hop is one packet on one link. */
#define MOST_PACKET_HOPS 2e10
#define MOST_FLOW_BYTES (UINT64_C(1) << 50)
enum { MOST_FLOWS = 1000000, LATEST_FLOW_START_S = 3600 };

/* SQL. A step is one instruction of SQLite's machine, so a budget of steps ends at the same place
 * on every computer. The seconds of processor time are for the few steps that can be slow. */
enum {
    SQL_STEPS = 5000000,
    SQL_STEPS_PER_PORT = 1000,
    SQL_STEPS_PER_SECOND = 1000000,
    SQL_RULE_MEMORY_BYTES = 256 << 20,
    SQL_RULE_TEXT_BYTES = 8192, /* of an expression, and of any value in it */
    SQL_QUERY_BUDGETS = 20,     /* a query may take so many times a rule's steps and time */
    SQL_QUERY_MEMORY_BYTES = 1 << 30,
    SQL_QUERY_TEXT_BYTES = 16 << 20,
    SQL_RESULT_BYTES = 256 << 20,
    SQL_TABLE_BYTES = 64 << 20, /* of cells, before they are padded */
    MOST_OWN_RULES = 256,
};

/* Host lists. A name that is repeated counts each time. */
enum { MOST_LISTED_HOSTS = 1 << 18, MOST_HOST_NAME_BYTES = 255 };

/* Durations. */
enum {
    LONGEST_DURATION_DAYS = 3660, /* in a YAML file */
    LONGEST_COLLECT_DAYS = 366,
    LONGEST_BENCH_DAYS = 30,
};

/* Suites, campaigns and live twins. */
enum {
    MOST_JOBS = 1024,
    MOST_RUNS = 1000000,
    MOST_SHARDS = 1000,
    MOST_CAMPAIGN_NODES = 1 << 16,
    LONGEST_TIMEOUT_S = 7 * 86400,
    LONGEST_LIFE_DAYS = 7300, /* of a twin under `exec` */
};
