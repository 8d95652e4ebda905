/* Writes a recording for browser.cjs. Each line of standard input is a number of samples, their
 * millisecond, their thread and their frames, leaf first and as the builder spells them, all parted
 * by tabs. */
#include "support/builder.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void)
{
    struct chunk *c = chunk_begin(PLAIN_LAYOUT);
    pose_as_hotspot(c, "10 ms");
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, stdin) > 0) {
        char *rest = line;
        unsigned times = (unsigned)strtoul(strsep(&rest, "\t"), NULL, 10);
        int64_t at_ms = strtol(strsep(&rest, "\t"), NULL, 10);
        const char *thread = strsep(&rest, "\t");
        static const char *frames[4096];
        for (size_t i = 0; (frames[i] = strtok_r(NULL, "\t\n", &rest)); i++)
            require(i + 1 < COUNT_OF(frames), "too many frames");
        add_sample(c, (struct sample){.frames = frames, .thread = thread, .at_ms = at_ms, .times = times});
    }
    free(line);

    struct bytes file = {0};
    chunk_end(c, &file);
    require(fwrite(file.data, file.size, 1, stdout) && fflush(stdout) == 0, "cannot write");
    bytes_free(&file);
    return 0;
}
