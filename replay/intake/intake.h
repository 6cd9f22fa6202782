/* The stages of sources_read: finding files, reading each, and assembling what they said. A
 * function that takes `error` sets it when it returns false. */
#pragma once

#include "replay/designs/designs.h"
#include "replay/formats/recording.h"
#include "replay/intake/source_paths.h"
#include "replay/io/archive.h"

/* What the user said that a file is. */
typedef enum { ROLE_ANY, ROLE_DESIGN, ROLE_SCHEDULE, ROLE_SITE, ROLE_MAPPING } Role;

typedef struct {
    Snapshot *snapshot;
    const Reader *reader; /* NULL for a trace, a preset or the sheets */
    const char *path;
    unsigned order;  /* in which the parts were read */
    bool superseded; /* its file has a later dump of the same day */
    unsigned file;   /* of a recording: its place in the evidence's list of files */
    bool undated;    /* its day is assumed */
} Part;

/* What one reader found of Ethernet devices in one file. */
typedef struct {
    GPtrArray *records; /* of DeviceRecord */
    unsigned file;      /* its place in the evidence's list of files */
    bool as_design;
    bool stands_alone; /* the reader found nothing else */
} DeviceOutput;

#define NOTHING_OF_INFINIBAND "it holds nothing of an InfiniBand fabric"

typedef struct {
    const SourcePaths *paths;
    Evidence *evidence;
    ColumnMap *columns;
    Role role;              /* of the path being read */
    unsigned nesting;       /* how deep in folders and archives the file being read lies */
    unsigned archives;      /* the same, in archives alone */
    Allowance unpacked;     /* of the outermost archive */
    GArray *parts;          /* of Part: the recordings of the fabric */
    GArray *design_parts;   /* of Part: the recordings that serve as its design */
    GArray *outputs;        /* of DeviceOutput */
    Recording sheets[2];    /* by LinkProtocol: all cabling plans, as one */
    GArray *sheet_files[2]; /* likewise, of unsigned: their places in the list of files */
    unsigned silent_sheets; /* of InfiniBand's: those that could as well be Ethernet's */
    LinkProtocol protocol;  /* once all files are read */
    GHashTable *names;      /* GUID to name, from node-name-maps */
    GArray *schedule;
    const char *site_path;
} Intake;

/* Reads a file, or every file in a folder or an archive. */
bool intake_path(Intake *intake, const char *path, GError **error);

/* The same for a file or an archive that is in memory. */
bool intake_bytes(Intake *intake, const char *path, GBytes *bytes, GError **error);

/* Reads one file that is no archive, and fills in its format, date and counts; or says in
 * `listed->skipped` why it is of no use. False if it is broken. */
bool intake_file(Intake *intake, GBytes *bytes, SourceFile *listed, GError **error);

/* Lists a recording as skipped after all, for being of another fabric. `reason` is interned. */
void intake_skip(Intake *intake, const Part *part, const char *reason);

/* Settles whether the fabric is InfiniBand or Ethernet, and skips what is of the other. False if
 * that is all that --design named. */
bool intake_keep_one_protocol(Intake *intake, GError **error);

/* For Ethernet: assembles the design, and turns the devices' outputs into a part for each day. */
bool intake_assemble_ethernet(Intake *intake, GError **error);

/* Skips the recordings whose GUIDs show them to be of another fabric than the main one. */
void intake_keep_one_fabric(Intake *intake);

/* Adds a snapshot for each day to the evidence. */
void intake_assemble_days(Intake *intake);

/* Joins the designs into one, which replaces the evidence's own. */
void intake_assemble_design(Intake *intake);
