/* The walk over a chunk's events, which lists them by type and hands checkpoints to the pools. */
#ifndef JFRF_FORMAT_SCAN_H
#define JFRF_FORMAT_SCAN_H

#include "format/chunk.h"

/* Fills in `contents`. After damage it goes on at the next place that the header vouches for. */
void jfrf_scan_events(struct jfrf_chunk *chunk);

/* Whether a whole event of this type lies at `offset`; if so, `*payload` covers its fields. */
bool jfrf_scan_event_at(const struct jfrf_chunk *chunk, uint64_t offset, uint64_t type_id,
                        struct jfrf_cursor *payload);

/* The offset of the last whole metadata event, other than at `except`, or 0. */
uint64_t jfrf_scan_for_metadata(const struct jfrf_chunk *chunk, uint64_t except);

#endif
