/* The parts that several JSON documents share. */
#ifndef JFRF_OUTPUT_JSON_PARTS_H
#define JFRF_OUTPUT_JSON_PARTS_H

#include "output/json/writer.h"

cJSON *jfrf_json_recording(struct jfrf_writer *w, const jfrf_recording *recording);

/* The profile's "recording" with its event counts, and its "profile". */
cJSON *jfrf_json_whole_recording(struct jfrf_writer *w, const jfrf_profile *profile);
cJSON *jfrf_json_samplers(struct jfrf_writer *w, const jfrf_profile *profile);
cJSON *jfrf_json_summary(struct jfrf_writer *w, const jfrf_profile *profile);

/* Adds "id", "name" and "kind". */
void jfrf_json_frame_type(struct jfrf_writer *w, cJSON *parent, const jfrf_frame_type *type);

cJSON *jfrf_json_finding(struct jfrf_writer *w, const jfrf_finding *finding);
cJSON *jfrf_json_vitals(struct jfrf_writer *w, const jfrf_vitals *vitals);
cJSON *jfrf_json_wait(struct jfrf_writer *w, const jfrf_wait *wait);

/* `findings` may be NULL. */
cJSON *jfrf_json_words(struct jfrf_writer *w, const jfrf_profile *profile,
                       const jfrf_findings *findings);

/* Writes the keys "vitals", "thread_time", "waits" and "requests". `findings` may be NULL. */
void jfrf_json_account(struct jfrf_writer *w, const jfrf_findings *findings);

/* Adds "class", "name" and "descriptor". */
void jfrf_json_method(struct jfrf_writer *w, cJSON *parent, const jfrf_row *row);

/* "self", "self_weight" and so on, and the same for "total". */
extern const struct jfrf_json_keys {
    const char *count, *weight, *share, *count_by_type, *weight_by_type;
} jfrf_self_keys, jfrf_total_keys;

/* These add the first three keys, and the last two. */
void jfrf_json_amount(struct jfrf_writer *w, cJSON *parent, const struct jfrf_json_keys *keys,
                      jfrf_amount amount, uint64_t whole);
void jfrf_json_by_type(struct jfrf_writer *w, cJSON *parent, const struct jfrf_json_keys *keys,
                       const jfrf_type_amount *shares, size_t count);

/* Streams the caller's "labels". */
void jfrf_json_labels(struct jfrf_writer *w);

/* Streams "warnings". `second` may be NULL. */
void jfrf_json_warnings(struct jfrf_writer *w, const jfrf_texts *first, const jfrf_texts *second);

#endif
