/* Waits that only thread dumps show, since they had not ended or were too short, for the rules on
 * waiting. */
#ifndef JFRF_ANALYSIS_STUCK_H
#define JFRF_ANALYSIS_STUCK_H

#include "analysis/rule.h"
#include "jvm/wait_kinds.h"

/* Raises the rule's finding if threads stand in a wait of this class, and tells whether. */
bool jfrf_raise_stuck(struct jfrf_rule_input *c, enum jfrf_wait_class wait_class);

#endif
