/* The filters on threads, states, fields and frames. Those on time are in window.h. */
#ifndef JFRF_REQUEST_FILTERS_H
#define JFRF_REQUEST_FILTERS_H

#include "request/classify.h"

/* Remembers what each name came to, so start it again whenever the symbols have been reset. */
struct jfrf_filters {
    struct jfrf_symbols *symbols;
    const struct jfrf_request *request;
    JFRF_ARRAY(uint8_t) verdicts; /* by name */
};

void jfrf_filters_start(struct jfrf_filters *filters, struct jfrf_symbols *symbols,
                        const struct jfrf_request *request);
void jfrf_filters_release(struct jfrf_context *context, struct jfrf_filters *filters);

/* These take the id of a thread, and of a sample's fields. */
bool jfrf_filters_pass_thread(struct jfrf_filters *filters, uint32_t thread);
bool jfrf_filters_pass(struct jfrf_filters *filters, uint32_t thread, uint32_t fields);
bool jfrf_filters_is_waiting(struct jfrf_filters *filters, uint32_t fields);

/* Whether a field's value passes `--where`. A field that is absent has the value "". */
bool jfrf_value_passes(const struct jfrf_request *request, const char *field, const char *value);

/* For samples that come with their fields, as saved ones do: the same fields, with `passes` set. */
uint32_t jfrf_judge_fields(const struct jfrf_request *request, struct jfrf_symbols *symbols,
                           uint32_t fields);

/* JFRF_IS_INCLUDED and JFRF_IS_EXCLUDED, as far as they hold for a method. */
unsigned jfrf_filter_traits(const struct jfrf_request *request, const struct jfrf_symbols *symbols,
                            uint32_t method, struct jfrf_buffer *scratch);

/* `leaf` is NULL for a sample without a stack. `traits` are those of all the stack's methods. */
bool jfrf_filters_pass_stack(const struct jfrf_request *request, const jfrf_frame_type *leaf,
                             unsigned traits);

#endif
