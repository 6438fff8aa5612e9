#include "provenance.h"

#include "base/text.h"
#include "version.h"

const char *tb_engine_commit(void)
{
    return TB_COMMIT;
}

static tb_value *provenance_of(const tb_value *request, tb_kernel kernel, tb_arena *arena)
{
    tb_value *engine = tb_object(arena);
    tb_put(arena, engine, "version", tb_text(arena, tb_library_version()));
    tb_put(arena, engine, "commit", tb_text(arena, TB_COMMIT));

    const tb_value *labels = tb_get(request, "labels");
    tb_value *provenance = tb_object(arena);
    tb_put(arena, provenance, "engine", engine);
    tb_put(arena, provenance, "sampler", tb_number(arena, tb_sampler_version()));
    tb_put(arena, provenance, "request", request);
    tb_put(arena, provenance, "labels", labels && labels->type == TB_OBJECT ? labels : tb_object(arena));
    tb_put(arena, provenance, "kernel", tb_text(arena, tb_kernel_name(kernel)));
    tb_put(arena, provenance, "platform", tb_text(arena, TB_PLATFORM));
    return provenance;
}

tb_value *tb_with_provenance(const tb_value *answer, const tb_value *request, tb_kernel kernel, tb_arena *arena)
{
    tb_value *whole = tb_object(arena), *provenance = provenance_of(request, kernel, arena);
    for (int i = 0; i < answer->count; i++)
        tb_put(arena, tb_same_text(answer->keys[i], "simulators") ? provenance : whole, answer->keys[i],
               answer->items[i]);
    tb_put(arena, whole, "provenance", provenance);
    return whole;
}
