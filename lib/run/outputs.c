#include "run/outputs.h"

#include <sys/stat.h>

static void keep_paths(struct jfrf_context *context, struct jfrf_arena *arena, jfrf_texts *kept,
                       const char *const *paths)
{
    for (; paths && *paths; paths++)
        (void)JFRF_PUSH(context, *kept, jfrf_arena_copy(context, arena, *paths, strlen(*paths)));
}

void jfrf_outputs_init(struct jfrf_context *context, struct jfrf_outputs *outputs,
                       const jfrf_options *options)
{
    *outputs = (struct jfrf_outputs){0};
    keep_paths(context, &outputs->arena, &outputs->saved, options->saved_outputs);
    keep_paths(context, &outputs->arena, &outputs->others, options->outputs);
}

void jfrf_outputs_release(struct jfrf_context *context, struct jfrf_outputs *outputs)
{
    JFRF_RELEASE(context, outputs->saved);
    JFRF_RELEASE(context, outputs->others);
    jfrf_arena_release(context, &outputs->arena);
}

static bool is_among(const jfrf_texts *paths, const struct stat *file)
{
    struct stat output;
    JFRF_EACH(path, *paths)
        if (stat(*path, &output) == 0 && S_ISREG(output.st_mode) && output.st_dev == file->st_dev &&
            output.st_ino == file->st_ino)
            return true;
    return false;
}

static enum jfrf_output_role role_of(const struct jfrf_outputs *outputs, const struct stat *file)
{
    return is_among(&outputs->others, file)  ? JFRF_OTHER_OUTPUT
           : is_among(&outputs->saved, file) ? JFRF_SAVED_OUTPUT
                                             : JFRF_NO_OUTPUT;
}

enum jfrf_output_role jfrf_output_role_of_path(const struct jfrf_outputs *outputs, const char *path)
{
    struct stat file;
    bool has_any = outputs->saved.count || outputs->others.count;
    return has_any && stat(path, &file) == 0 ? role_of(outputs, &file) : JFRF_NO_OUTPUT;
}

enum jfrf_output_role jfrf_output_role_of_fd(const struct jfrf_outputs *outputs, int fd)
{
    struct stat file;
    return fstat(fd, &file) == 0 ? role_of(outputs, &file) : JFRF_NO_OUTPUT;
}
