/* Finds and names the line of the user's own code in an event's stack. */
#ifndef JFRF_EVENTS_SITES_H
#define JFRF_EVENTS_SITES_H

#include "events/open_chunk.h"
#include "request/own_code.h"

/* Zeroed but for `open`, it is ready. It serves one chunk. */
struct jfrf_site_finder {
    struct jfrf_open_chunk *open;

    /* The stack that was read last, root first. Frames have only their method and line. */
    JFRF_ARRAY(struct jfrf_frame_key) frames;
    bool is_truncated;

    struct jfrf_site_rule rule; /* zeroed until it is needed */
    struct jfrf_buffer text;
};

/* Names, which are 0 if the stack has no such frame. */
struct jfrf_site {
    uint32_t line;   /* "Checkout.pay:31 > HikariPool.getConnection", or "Checkout.pay:31" */
    uint32_t caller; /* "Shop.order:12": the next method out that is as much the user's */
    uint32_t depth;  /* of the line's frame */
    bool is_own;     /* the line is not in a library or the runtime */
};

/* The place of a stack among the chunk's, or JFRF_NONE. Equal places are equal stacks. */
static inline uint32_t jfrf_stack_handle(struct jfrf_open_chunk *open, struct jfrf_value stack)
{
    const struct jfrf_type *stacks = open->resolver.stacks.type;
    return stack.is_key && stack.field->type == stacks
               ? jfrf_pool_find(&open->chunk, stacks, stack.bits)
               : JFRF_NONE;
}

static inline uint32_t jfrf_stack_handle_of(struct jfrf_open_chunk *open, struct jfrf_value event)
{
    return jfrf_stack_handle(open, jfrf_member(&open->chunk, event, "stackTrace"));
}

/* Sets `frames`. */
void jfrf_read_stack(struct jfrf_site_finder *finder, uint32_t handle);

/* Of `frames`. */
struct jfrf_site jfrf_find_site_and_callee(struct jfrf_site_finder *finder, enum jfrf_callee which);

static inline struct jfrf_site jfrf_find_site(struct jfrf_site_finder *finder)
{
    return jfrf_find_site_and_callee(finder, JFRF_OUTERMOST_CALLEE);
}

static inline struct jfrf_site jfrf_site_of(struct jfrf_site_finder *finder,
                                            struct jfrf_value event)
{
    jfrf_read_stack(finder, jfrf_stack_handle_of(finder->open, event));
    return jfrf_find_site(finder);
}

/* A name: "Checkout.pay:31 from Shop.order:12". */
uint32_t jfrf_line_and_caller(struct jfrf_site_finder *finder, struct jfrf_site site);

/* A name, which is 0 if the chunk does not tell. See jfrf_main_package(). */
uint32_t jfrf_find_main_package(struct jfrf_open_chunk *open);

void jfrf_site_finder_release(struct jfrf_site_finder *finder);

#endif
