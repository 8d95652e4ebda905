/* The option `redact`. Everything is counted and filtered by its real name. The text of the names
 * is then replaced once, under the same ids, so no rule, accessor or writer ever sees it. */
#ifndef JFRF_PROFILE_REDACT_H
#define JFRF_PROFILE_REDACT_H

#include "profile/profile.h"

/* Any event's field `state` becomes the state of its samples, and a program's own may be private.
 */
bool jfrf_is_public_state(const char *state);

/* A step of finishing, before the tables are built. No field's value can be added afterwards. */
void jfrf_redact_fields(struct jfrf_profile *profile);

/* A step of finishing, once the tables and the summary are built. No name can be looked up by its
 * text afterwards. */
void jfrf_redact_profile(struct jfrf_profile *profile);

/* Warnings are put into words as they arise, so an input has its placeholder from the start. */
const char *jfrf_shown_input_name(struct jfrf_profile *profile, const char *name);

/* Class files are opened after that step too. A message about one starts with its path. */
void jfrf_redact_class_file(const struct jfrf_request *request, jfrf_error *message);

#endif
