/* What a request for fields or spans did not find, or found only in part. */
#ifndef JFRF_PROFILE_FIELD_WARNINGS_H
#define JFRF_PROFILE_FIELD_WARNINGS_H

#include "profile/profile.h"

void jfrf_add_field_warnings(struct jfrf_profile *profile);

#endif
