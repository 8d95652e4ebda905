/* The parts that several JSON documents share. */
#ifndef JFRF_OUTPUT_JSON_PARTS_H
#define JFRF_OUTPUT_JSON_PARTS_H

#include "output/json_writer.h"

cJSON *jfrf_json_recording(struct jfrf_writer *w, const jfrf_recording *recording);

/* The profile's "recording" with its event counts, and its "profile". */
cJSON *jfrf_json_whole_recording(struct jfrf_writer *w, const jfrf_profile *profile);
cJSON *jfrf_json_samplers(struct jfrf_writer *w, const jfrf_profile *profile);
cJSON *jfrf_json_summary(struct jfrf_writer *w, const jfrf_profile *profile);

/* Adds "id", "name" and "kind". */
void jfrf_json_frame_type(struct jfrf_writer *w, cJSON *parent, const jfrf_frame_type *type);

cJSON *jfrf_json_finding(struct jfrf_writer *w, const jfrf_finding *finding);

/* Adds "self_by_type" and "self_weight_by_type". */
void jfrf_json_by_type(struct jfrf_writer *w, cJSON *parent, const jfrf_type_share *shares,
                       size_t count);

/* Streams the caller's "labels". */
void jfrf_json_labels(struct jfrf_writer *w);

/* Streams the "warnings" of one profile, or of two. */
void jfrf_json_warnings(struct jfrf_writer *w, const jfrf_profile *profile,
                        const jfrf_profile *other);

#endif
