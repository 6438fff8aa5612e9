// The analysis that balances a whole game at once.
#ifndef TB_ANALYSIS_BALANCE_BALANCE_H
#define TB_ANALYSIS_BALANCE_BALANCE_H

#include "study/study.h"

extern const tb_analysis tb_balance;

#endif
