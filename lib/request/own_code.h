/* The one rule for which line of a stack is the user's own. Libraries call that code and are called
 * by it, so it is the innermost frame of the best origin that the stack has. */
#ifndef JFRF_REQUEST_OWN_CODE_H
#define JFRF_REQUEST_OWN_CODE_H

#include "frames/symbols.h"
#include "request/request.h"

/* A site reads "Checkout.pay:31 > HikariPool.getConnection from Shop.order:12": the line, the
 * library's method that it calls, and its own caller. */
#define JFRF_CALLS " > "
#define JFRF_CALLED_FROM " from "

/* The first two parts of a class's package, as in "com.shop.". */
struct jfrf_bytes jfrf_top_package(struct jfrf_bytes class_name);

/* The top package of the main class in a JVM's `javaArguments`. Empty for a jar, a module, a source
 * file, the unnamed package and a library's launcher. */
struct jfrf_bytes jfrf_main_package(const char *command);

/* Set all but `origins`, and release that. */
struct jfrf_site_rule {
    struct jfrf_context *context;
    const struct jfrf_symbols *symbols;
    const struct jfrf_request *request;
    const char *main_package;
    JFRF_ARRAY(uint8_t) origins; /* by method; 0 until it is needed */
};

/* Which of the libraries' frames follows the line: the one that it calls, or the last. */
enum jfrf_callee { JFRF_OUTERMOST_CALLEE, JFRF_INNERMOST_CALLEE };

/* Each is NULL if the stack has no such frame. */
struct jfrf_site_frames {
    const struct jfrf_frame_key *line, *callee;
    const struct jfrf_frame_key *caller; /* the next method out that is as much the user's */
    bool is_own;                         /* the line is not in a library or the runtime */
};

/* `frames` are root first. */
struct jfrf_site_frames jfrf_choose_site(struct jfrf_site_rule *rule,
                                         const struct jfrf_frame_key *frames, size_t depth,
                                         enum jfrf_callee which);

#endif
