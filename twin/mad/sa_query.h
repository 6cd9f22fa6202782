/* One query to the subnet administrator, and the records that are gathered for it. The header of
 * such a MAD is in the InfiniBand Architecture Specification, volume 1, 15.2.1.1. */
#pragma once

#include "twin/hardware/planes.h"
#include "twin/mad/message.h"

/* A query, and the reply that is growing for it. */
typedef struct {
    TwinState *state;
    const uint8_t *wanted; /* the record that was sent */
    uint64_t mask;         /* which of its components count */
    uint32_t modifier;
    size_t record_size;
    Message reply;
    size_t capacity;
    bool overflowed;
} Query;

enum { MOST_RECORDS = 1 << 20 };

/* Appends a copy of the record to the reply, or sets `overflowed`. */
void administration_add(Query *query, const uint8_t *record);

/* A port with a LID of its own: an end port, or a switch's port 0. */
typedef struct {
    unsigned lid;
    PlanePort arrival;
    uint8_t gid[16];
} LidOwner;

/* Moves `owner` on to the port with the next higher LID. False after the last. */
bool administration_next_owner(TwinState *state, LidOwner *owner);

/* Adds the PathRecords that match. */
void administration_paths(Query *query);
