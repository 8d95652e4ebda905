/* The report's keys on where the time went. */
#include "output/json/parts.h"

static void add_known(struct jfrf_writer *w, cJSON *parent, const char *key, int64_t value)
{
    if (value < 0)
        jfrf_json_null(w, parent, key);
    else
        jfrf_json_integer(w, parent, key, value);
}

cJSON *jfrf_json_vitals(struct jfrf_writer *w, const jfrf_vitals *vitals)
{
    cJSON *object = cJSON_CreateObject();
    add_known(w, object, "live_heap_bytes", vitals->live_heap_bytes);
    jfrf_json_flag(w, object, "live_heap_is_upper_bound", vitals->is_live_heap_upper_bound);
    add_known(w, object, "most_heap_bytes", vitals->most_heap_bytes);
    jfrf_json_text(w, object, "heap_trend", vitals->heap_trend);
    add_known(w, object, "threads", vitals->threads);
    jfrf_json_real_or_null(w, object, "pause_share", vitals->pause_share);
    return object;
}

static cJSON *pool_object(struct jfrf_writer *w, const jfrf_pool_time *pool)
{
    cJSON *object = cJSON_CreateObject();
    jfrf_json_text(w, object, "name", pool->name);
    jfrf_json_real(w, object, "threads", pool->threads);
    jfrf_json_flag(w, object, "virtual", pool->is_virtual);
    jfrf_json_count(w, object, "whole_ns", pool->whole_ns);
    jfrf_json_count(w, object, "running_ns", pool->running_ns);
    jfrf_json_count(w, object, "lock_ns", pool->lock_ns);
    jfrf_json_count(w, object, "io_ns", pool->io_ns);
    jfrf_json_count(w, object, "pinned_ns", pool->pinned_ns);
    jfrf_json_count(w, object, "idle_ns", pool->idle_ns);
    jfrf_json_count(w, object, "unseen_ns", pool->unseen_ns);
    return object;
}

cJSON *jfrf_json_wait(struct jfrf_writer *w, const jfrf_wait *wait)
{
    cJSON *object = cJSON_CreateObject();
    jfrf_json_text(w, object, "kind", wait->kind);
    jfrf_json_text(w, object, "site", wait->site);
    jfrf_json_text(w, object, "caller", wait->caller);
    jfrf_json_text(w, object, "on", wait->on);
    jfrf_json_text(w, object, "pool", wait->pool);
    jfrf_json_count(w, object, "waits", wait->amount.count);
    jfrf_json_count(w, object, "waited_ns", wait->amount.weight);
    jfrf_json_count(w, object, "longest_ns", wait->longest_ns);
    return object;
}

static cJSON *endpoint_object(struct jfrf_writer *w, const jfrf_endpoint *endpoint)
{
    cJSON *object = cJSON_CreateObject();
    jfrf_json_text(w, object, "endpoint", endpoint->name);
    jfrf_json_count(w, object, "count", endpoint->count);
    jfrf_json_count(w, object, "p50_ns", endpoint->p50_ns);
    jfrf_json_count(w, object, "p99_ns", endpoint->p99_ns);
    jfrf_json_count(w, object, "longest_ns", endpoint->longest_ns);
    jfrf_json_count(w, object, "total_ns", endpoint->total_ns);
    jfrf_json_count(w, object, "running_ns", endpoint->running_ns);
    jfrf_json_count(w, object, "waiting_ns", endpoint->waiting_ns);
    return object;
}

void jfrf_json_account(struct jfrf_writer *w, const jfrf_findings *findings)
{
    if (!findings)
        return;
    jfrf_json_item(w, "vitals", jfrf_json_vitals(w, jfrf_findings_vitals(findings)));
    jfrf_json_open(w, "thread_time", '[');
    const jfrf_pool_time *pool;
    for (size_t i = 0; i < w->options.top && (pool = jfrf_findings_pool(findings, i)); i++)
        jfrf_json_item(w, NULL, pool_object(w, pool));
    jfrf_json_close(w, ']');
    jfrf_json_open(w, "waits", '[');
    const jfrf_wait *wait;
    for (size_t i = 0; i < w->options.top && (wait = jfrf_findings_wait(findings, i)); i++)
        jfrf_json_item(w, NULL, jfrf_json_wait(w, wait));
    jfrf_json_close(w, ']');
    jfrf_json_open(w, "requests", '[');
    const jfrf_endpoint *endpoint;
    for (size_t i = 0; i < w->options.top && (endpoint = jfrf_findings_endpoint(findings, i)); i++)
        jfrf_json_item(w, NULL, endpoint_object(w, endpoint));
    jfrf_json_close(w, ']');
}
