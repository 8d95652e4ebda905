/* A chunk as a caller's `on_chunk` sees it. */
#ifndef JFRF_EVENTS_CHUNK_EVENTS_H
#define JFRF_EVENTS_CHUNK_EVENTS_H

#include "events/field_reader.h"
#include "request/filters.h"

#include <jfrframes/events.h>

struct jfrf_listed_event {
    uint32_t offset, type;
};

struct jfrf_chunk_view {
    struct jfrf_open_chunk *open;
    jfrf_chunk_info info;
    bool is_listed;
    struct jfrf_filters filters;
    JFRF_ARRAY(struct jfrf_listed_event) events; /* of the wanted types, in file order */
    size_t next, given;
    size_t left_out;         /* of the list, by their fields */
    struct jfrf_arena texts; /* of the current event */
    struct jfrf_arena paths; /* that the caller has compiled */
    struct jfrf_value array; /* the last that was indexed */
    jfrf_ids element_starts; /* in it, as far as it has been read */
};

void jfrf_chunk_view_release(struct jfrf_chunk_view *view);

/* The next event that passes the filters, or an absent value. */
struct jfrf_value jfrf_next_event(struct jfrf_chunk_view *view);

/* Whether a list such as "jdk.GC*,ThreadPark" names an event type. */
bool jfrf_event_is_listed(const char *list, const char *event);

#endif
