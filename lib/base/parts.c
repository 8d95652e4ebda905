#include "base/parts.h"

static void call_for_help(struct jfrf_team *team)
{
    pthread_cond_broadcast(&team->has_work);
    pthread_cond_signal(&team->has_result);
    pthread_cond_broadcast(&team->has_part);
}

void jfrf_parts_start(struct jfrf_parts *p, struct jfrf_context *context, size_t count,
                      jfrf_part_doer *do_part, void *user)
{
    struct jfrf_team *team = context->team;
    *p = (struct jfrf_parts){do_part, user, count, .allowed = JFRF_MIN(count, (size_t)JFRF_SLOTS)};
    if (!team || count < 2)
        return;
    pthread_mutex_lock(&team->lock);
    if (team->workers && team->busy <= team->workers) {
        p->team = team;
        p->next_offered = team->offered;
        team->offered = p;
        call_for_help(team);
    }
    pthread_mutex_unlock(&team->lock);
}

/* The lock is held before and after. */
static bool do_next(struct jfrf_parts *p)
{
    if (p->begun >= p->allowed)
        return false;
    const size_t part = p->begun++, slot = part % JFRF_SLOTS;
    p->running++;
    pthread_mutex_unlock(&p->team->lock);
    p->do_part(p->user, part, slot);
    pthread_mutex_lock(&p->team->lock);
    p->running--;
    p->is_done[slot] = true;
    pthread_cond_broadcast(&p->team->has_part);
    return true;
}

size_t jfrf_parts_next(struct jfrf_parts *p)
{
    const size_t part = p->used++, slot = part % JFRF_SLOTS;
    if (!p->team) {
        p->do_part(p->user, part, 0);
        return 0;
    }
    pthread_mutex_lock(&p->team->lock);
    p->allowed = JFRF_MIN(p->count, part + JFRF_SLOTS);
    if (p->allowed - p->begun >= JFRF_SLOTS / 2) /* waking a thread for fewer costs too much */
        call_for_help(p->team);
    while (!p->is_done[slot])
        if (!do_next(p) && !jfrf_team_help(p->team))
            pthread_cond_wait(&p->team->has_part, &p->team->lock);
    p->is_done[slot] = false;
    pthread_mutex_unlock(&p->team->lock);
    return slot;
}

void jfrf_parts_stop(struct jfrf_parts *p)
{
    struct jfrf_team *team = p->team;
    if (!team)
        return;
    pthread_mutex_lock(&team->lock);
    struct jfrf_parts **link = &team->offered;
    while (*link != p)
        link = &(*link)->next_offered;
    *link = p->next_offered;
    while (p->running)
        pthread_cond_wait(&team->has_part, &team->lock);
    pthread_mutex_unlock(&team->lock);
    p->team = NULL;
}

void jfrf_do_parts(struct jfrf_context *context, size_t count, jfrf_part_doer *do_part, void *user)
{
    if (count == 1) {
        do_part(user, 0, 0);
        return;
    }
    struct jfrf_parts parts;
    jfrf_parts_start(&parts, context, count, do_part, user);
    while (parts.used < count)
        jfrf_parts_next(&parts);
    jfrf_parts_stop(&parts);
}

bool jfrf_team_help(struct jfrf_team *team)
{
    for (struct jfrf_parts *p = team->offered; p; p = p->next_offered)
        if (do_next(p))
            return true;
    return false;
}
