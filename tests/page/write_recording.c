/* Writes a recording for browser.cjs. Each line of standard input has words parted by tabs: a
 * number of samples, their millisecond, their thread and their frames, leaf first and as the
 * builder spells them; or a span's type, millisecond, thread, length and endpoint. */
#include "support/builder.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SPAN_FIELDS                                                                                \
    "duration:long@Timespan=TICKS eventThread:java.lang.Thread* endpoint:java.lang.String"

static void add_line(struct chunk *c, char *rest)
{
    const char *first = strsep(&rest, "\t");
    const int64_t at_ms = strtol(strsep(&rest, "\t"), NULL, 10);
    const char *thread = strsep(&rest, "\t");
    static const char *words[4096];
    for (size_t i = 0; (words[i] = strtok_r(NULL, "\t\n", &rest)); i++)
        require(i + 1 < COUNT_OF(words), "too many frames");
    const unsigned times = (unsigned)strtoul(first, NULL, 10);
    require(times || (words[0] && words[1]), "a span lacks its length or endpoint");
    if (times)
        add_sample(c, (struct sample){words, .thread = thread, .at_ms = at_ms, .times = times});
    else
        add_event(c, first,
                  FIELDS({"startTime", v_time(c, at_ms)},
                         {"duration", v_span(c, strtol(words[0], NULL, 10))},
                         {"eventThread", v_thread(c, thread)}, {"endpoint", v_text(words[1])}));
}

int main(void)
{
    struct chunk *c = chunk_begin(PLAIN_LAYOUT);
    pose_as_hotspot(c, "10 ms");
    declare_type(c, "jdk.jfr.Contextual", "");
    declare_event(c, "app.Request", SPAN_FIELDS "@Contextual");
    declare_event(c, "app.Job", SPAN_FIELDS);
    char *line = NULL;
    size_t capacity = 0;
    while (getline(&line, &capacity, stdin) > 0)
        add_line(c, line);
    free(line);

    struct bytes file = {0};
    chunk_end(c, &file);
    require(fwrite(file.data, file.size, 1, stdout) && fflush(stdout) == 0, "cannot write");
    bytes_free(&file);
    return 0;
}
