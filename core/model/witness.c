#include "model/witness.h"

#include <stdatomic.h>
#include <stdio.h>

#include "base/fail.h"
#include "base/memory.h"
#include "base/text.h"

typedef struct sighting {
    atomic_bool is_used;
    bool has_answered;
    char version[TB_MOST_VERSION_BYTES + 1];
} sighting;

struct tb_witness {
    const tb_simulators *simulators;
    atomic_bool is_locked, has_failed;
    sighting *sightings;
    tb_error failure; // never changes once `has_failed`
};

tb_witness *tb_witness_new(const tb_simulators *simulators, tb_arena *arena)
{
    if (!simulators)
        return NULL;
    tb_witness *witness = TB_NEW(arena, tb_witness);
    witness->simulators = simulators;
    witness->sightings = TB_ARRAY(arena, sighting, simulators->count);
    return witness;
}

int tb_find_simulator(const tb_simulators *simulators, const char *name, const char *path, tb_error *error)
{
    for (int i = 0; simulators && i < simulators->count; i++)
        if (tb_same_text(simulators->names[i], name))
            return i;
    if (simulators)
        tb_fail_unknown(error, path, TB_PHRASE("simulator"), name, simulators->names, simulators->count);
    else
        tb_fail(error, "unknown_name", path,
                "no simulator is registered here; start tenbin with --simulator '%.60s=COMMAND'", name);
    return -1;
}

// It is held only while a few bytes are copied.
static void lock(tb_witness *witness)
{
    while (atomic_exchange(&witness->is_locked, true))
        continue;
}

void tb_witness_use(tb_witness *witness, int simulator)
{
    witness->sightings[simulator].is_used = true;
}

bool tb_fail_mixed_versions(tb_error *error, const char *simulator, const char *first, const char *second)
{
    return tb_fail(error, TB_ERROR_SIMULATOR, "scenario.simulator",
                   "the simulator '%.64s' played some trials as version '%.127s' and some as '%.127s', and their "
                   "figures cannot be mixed; run this again, with one version on every machine",
                   simulator, first, second);
}

void tb_witness_version(tb_witness *witness, int simulator, const char *version)
{
    sighting *seen = &witness->sightings[simulator];
    lock(witness);
    if (!seen->has_answered)
        (void)snprintf(seen->version, sizeof seen->version, "%s", version);
    seen->has_answered = true;
    witness->is_locked = false;
    if (tb_same_text(seen->version, version))
        return;
    tb_error failure = {0};
    tb_fail_mixed_versions(&failure, witness->simulators->names[simulator], seen->version, version);
    tb_witness_failure(witness, &failure);
}

void tb_witness_failure(tb_witness *witness, const tb_error *failure)
{
    lock(witness);
    if (!witness->has_failed)
        witness->failure = *failure;
    witness->has_failed = true;
    witness->is_locked = false;
}

bool tb_witness_allows(tb_witness *witness, tb_error *error)
{
    if (witness->has_failed && !tb_failed(error))
        *error = witness->failure;
    return !tb_failed(error);
}

void tb_witness_close(tb_witness *witness, tb_arena *arena, tb_value *answer, tb_error *error)
{
    if (!witness)
        return;
    const tb_simulators *simulators = witness->simulators;
    if (witness->has_failed && !tb_failed_with(error, witness->failure.code))
        *error = witness->failure;
    bool restarts = simulators->restart && (witness->has_failed || tb_failed_with(error, TB_ERROR_STOPPED));
    tb_value *versions = tb_object(arena);
    for (int i = 0; i < simulators->count; i++) {
        const sighting *seen = &witness->sightings[i];
        if (seen->has_answered)
            tb_put(arena, versions, tb_format(arena, "%s", simulators->names[i]),
                   *seen->version ? tb_text(arena, seen->version) : tb_null());
        if (seen->is_used && restarts)
            simulators->restart(simulators->context, i);
    }
    if (versions->count)
        tb_put(arena, answer, "simulators", versions);
}
