/* The files that the caller will replace, and what it means to meet one among the inputs. */
#ifndef JFRF_RUN_OUTPUTS_H
#define JFRF_RUN_OUTPUTS_H

#include "request/request.h"

enum jfrf_output_role {
    JFRF_NO_OUTPUT,
    JFRF_SAVED_OUTPUT, /* a saved profile will take its place, and stand in for what it holds */
    JFRF_OTHER_OUTPUT, /* what it holds will be lost */
};

#define JFRF_OUTPUT_IS_INPUT "%s is an input, which the output would replace"
#define JFRF_OUTPUT_IS_UNREAD "%s: %s; it is not replaced, for what it holds would be lost"

struct jfrf_outputs {
    jfrf_texts saved, others; /* paths, for a file's inode changes whenever it is replaced */
    struct jfrf_arena arena;
};

void jfrf_outputs_init(struct jfrf_context *context, struct jfrf_outputs *outputs,
                       const jfrf_options *options);
void jfrf_outputs_release(struct jfrf_context *context, struct jfrf_outputs *outputs);

enum jfrf_output_role jfrf_output_role_of_path(const struct jfrf_outputs *outputs,
                                               const char *path);
enum jfrf_output_role jfrf_output_role_of_fd(const struct jfrf_outputs *outputs, int fd);

#endif
