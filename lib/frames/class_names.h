/* The names that the JVM and libraries make up for the classes that they generate. */
#ifndef JFRF_FRAMES_CLASS_NAMES_H
#define JFRF_FRAMES_CLASS_NAMES_H

#include "base/buffer.h"

/* Takes out of a class's name, which has dots, the counters, addresses and hashes that differ from
 * run to run. Doing it again changes nothing. */
void jfrf_make_class_name_stable(struct jfrf_buffer *name);

/* Whether a class was generated at run time, and so has no source. Its name may be raw or stable.
 */
bool jfrf_class_is_generated(const char *name);

/* Without its package. */
static inline const char *jfrf_simple_class_name(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot ? dot + 1 : name;
}

#endif
