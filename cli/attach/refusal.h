/* Why a process can't be recorded, in words for the user. */
#ifndef CLI_ATTACH_REFUSAL_H
#define CLI_ATTACH_REFUSAL_H

#include <stdbool.h>

struct refusal {
    char text[512]; /* reads on from "process 4711 " */
};

/* Always false, so that a caller can return it. */
__attribute__((format(printf, 2, 3))) bool refuse(struct refusal *refusal, const char *format, ...);

#endif
