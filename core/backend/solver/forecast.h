// How much work a sweep will come to, judged from its first few states, so that a hopeless one is given up early.
#ifndef TB_BACKEND_SOLVER_FORECAST_H
#define TB_BACKEND_SOLVER_FORECAST_H

#include "backend/solver/solver.h"

// The steps of the whole sweep, given those spent so far. It errs low as a rule, and depends on counts alone.
// The solving must have `chances`.
double tb_forecast_steps(const tb_solver *solver, double spent);

#endif
