// The operator's simulators, as the core borrows them. They speak the line protocol of docs/simulators.md.
#ifndef TB_SIMULATORS_SIMULATORS_H
#define TB_SIMULATORS_SIMULATORS_H

#include "settings/settings.h"
#include "tenbin/simulator.h"

// NULL if there are none. No process starts until it is needed.
const tb_simulators *tb_simulators_start(const tb_configuration *settings);

// Ends every process, once no analysis is running. Accepts NULL.
void tb_simulators_stop(const tb_simulators *simulators);

#endif
