// How many processors this process may really use.
#ifndef TB_SYSTEM_PROCESSORS_H
#define TB_SYSTEM_PROCESSORS_H

// Those it may run on, or fewer under a container's or a service's CPU quota.
int tb_usable_processors(void);

// The tightest quota, in processors, of a control group and those above it, under the folder where they are mounted.
// Infinite if there is none.
double tb_processor_quota(const char *mount, const char *group);

#endif
