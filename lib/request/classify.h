/* What a name says about a method, a thread or a thread's state. */
#ifndef JFRF_REQUEST_CLASSIFY_H
#define JFRF_REQUEST_CLASSIFY_H

#include "frames/symbols.h"
#include "request/request.h"

/* A stack has the traits of all its methods. */
enum jfrf_trait {
    JFRF_IS_JAVA = 1 << 0,
    JFRF_IS_APP = 1 << 1,
    JFRF_IS_INCLUDED = 1 << 2,
    JFRF_IS_EXCLUDED = 1 << 3,
    JFRF_IS_COLLECTOR = 1 << 4,
    JFRF_IS_COMPILER = 1 << 5,
    JFRF_IS_JVM = 1 << 6,
    JFRF_IS_OWN = 1 << 7, /* of the application, and of no well-known library unless `app` says */
    JFRF_IS_LIBRARY = 1 << 8, /* any other code that someone wrote, but for the runtime's */
};

enum jfrf_work { JFRF_APPLICATION_WORK, JFRF_GC_WORK, JFRF_JIT_WORK, JFRF_JVM_WORK };

/* All but those that filters give. */
unsigned jfrf_method_traits(const struct jfrf_symbols *symbols, uint32_t method,
                            const struct jfrf_request *request);

static inline enum jfrf_work jfrf_work_of_stack(unsigned traits)
{
    return traits & JFRF_IS_JAVA        ? JFRF_APPLICATION_WORK
           : traits & JFRF_IS_COMPILER  ? JFRF_JIT_WORK
           : traits & JFRF_IS_COLLECTOR ? JFRF_GC_WORK
           : traits & JFRF_IS_JVM       ? JFRF_JVM_WORK
                                        : JFRF_APPLICATION_WORK;
}

/* Profilers cut the names of the JVM's threads short, and fail to walk some of their stacks, so
 * either may be the one that tells. */
enum jfrf_work jfrf_work_of_thread(const char *thread, enum jfrf_work by_stack);

const char *jfrf_work_name(enum jfrf_work work);

/* Appends the name of a thread's pool: its own, with `#` for each number, hash and UUID. */
void jfrf_put_pool_name(struct jfrf_buffer *out, const char *thread);

bool jfrf_state_is_waiting(const char *state);
const char *jfrf_bare_state(const char *state); /* without STATE_ */

#endif
