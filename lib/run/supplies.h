/* The memory that counting a chunk takes. It is used again, for new pages are slow. The caller
 * keeps threads from using this at once. */
#ifndef JFRF_RUN_SUPPLIES_H
#define JFRF_RUN_SUPPLIES_H

#include "profile/pass.h"

enum { JFRF_BYTES_IN_FLIGHT = 80 << 20 };

struct jfrf_supplies {
    struct jfrf_context *context;
    const struct jfrf_request *request;
    JFRF_ARRAY(struct jfrf_buffer) buffers;
    JFRF_ARRAY(struct jfrf_pass *) passes;
    JFRF_ARRAY(struct jfrf_result *) results;
};

/* An empty buffer, which will grow to `size`. Idle ones are freed if they pass the bound together
 * with that and with the `busy` bytes of others. */
struct jfrf_buffer jfrf_take_buffer(struct jfrf_supplies *supplies, uint64_t size, uint64_t busy);

/* NULL if memory has run out. */
struct jfrf_pass *jfrf_take_pass(struct jfrf_supplies *supplies);
struct jfrf_result *jfrf_take_result(struct jfrf_supplies *supplies);

/* These leave the caller with nothing, and accept that too. */
void jfrf_return_buffer(struct jfrf_supplies *supplies, struct jfrf_buffer *buffer);
void jfrf_return_pass(struct jfrf_supplies *supplies, struct jfrf_pass **pass);
void jfrf_return_result(struct jfrf_supplies *supplies, struct jfrf_result **result);

void jfrf_supplies_release(struct jfrf_supplies *supplies);

#endif
