/* Work that threads with nothing else to do can help with.
 *
 * Its owner cuts it into parts, and uses what they yield in order. Any thread may do a part, a few
 * ahead of the owner, so a part must write nothing that the owner or another part uses meanwhile.
 * The cuts do not depend on the threads, and so neither does the result. A part may have parts. */
#ifndef JFRF_BASE_PARTS_H
#define JFRF_BASE_PARTS_H

#include "base/context.h"

#include <pthread.h>

/* A part leaves what it yields in one of these, which it has until the owner asks for the next. */
enum { JFRF_SLOTS = 8 };

/* The threads of a context. */
struct jfrf_team {
    pthread_mutex_t lock;      /* guards the rest, and the progress of all that is offered */
    pthread_cond_t has_work;   /* the workers wait for this */
    pthread_cond_t has_result; /* and the thread that started them for this */
    pthread_cond_t has_part;   /* and owners for this */
    struct jfrf_parts *offered;
    size_t workers; /* beside the thread that started them, which alone changes this */
    size_t busy;    /* threads that have work of their own */
};

typedef void jfrf_part_doer(void *user, size_t part, size_t slot);

struct jfrf_parts {
    jfrf_part_doer *do_part;
    void *user;
    size_t count, used;
    struct jfrf_team *team; /* NULL if the owner does each part when it needs it, in slot 0 */

    struct jfrf_parts *next_offered;
    size_t begun, allowed;
    unsigned running;
    bool is_done[JFRF_SLOTS];
};

/* The parts must not move until they are stopped. */
void jfrf_parts_start(struct jfrf_parts *parts, struct jfrf_context *context, size_t count,
                      jfrf_part_doer *do_part, void *user);

/* Does parts, or waits, until the next is done, and returns its slot. There must be one left. */
size_t jfrf_parts_next(struct jfrf_parts *parts);

/* After this, no part runs. It accepts parts that are zeroed, or stopped already. */
void jfrf_parts_stop(struct jfrf_parts *parts);

/* For parts that yield nothing in a slot: returns when all are done. */
void jfrf_do_parts(struct jfrf_context *context, size_t count, jfrf_part_doer *do_part, void *user);

/* Does a part that is on offer, if there is one. The lock is held before and after. */
bool jfrf_team_help(struct jfrf_team *team);

#endif
