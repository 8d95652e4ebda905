/* Which code is the user's, and which names are made up. */
#include <criterion/criterion.h>
