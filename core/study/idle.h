// Variants that differ in something that nothing reads would pass for evidence that it does not matter.
#ifndef TB_STUDY_IDLE_H
#define TB_STUDY_IDLE_H

#include "study/axis.h"

// Fails if the axes change something in the open study's scenario that is read at none of their crossed points.
bool tb_require_axes_read(const tb_study *study, tb_axes axes);

#endif
