#include "backend/sampler/sight.h"

#include <string.h>

#include "backend/sampler/columns.h"
#include "base/memory.h"

typedef uint16_t eight_lanes __attribute__((vector_size(16)));

static const uint8_t bits_in_nibble[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};

struct tb_viewer {
    int feature_count;
    size_t stride;
    float *columns[2]; // of a whole state, and of what a choice has changed in it
    float *zeros, *values;
    const float **before, **after;
    int *given, given_count; // the features since the last LOOK, VALUE or OBSERVE
    uint16_t listed[TB_LIST_ROOM];
    int32_t *explored;
};

tb_viewer *tb_viewer_new(const tb_schedule *schedule, tb_arena *arena)
{
    tb_viewer *viewer = TB_NEW(arena, tb_viewer);
    int count = viewer->feature_count = schedule->feature_count;
    viewer->stride = tb_column_bytes(schedule, false) / sizeof(float);
    for (int i = 0; i < 2; i++)
        viewer->columns[i] = TB_ARRAY(arena, float, (size_t)count * viewer->stride);
    viewer->zeros = TB_ARRAY(arena, float, schedule->lanes);
    viewer->values = TB_ARRAY(arena, float, schedule->lanes);
    viewer->explored = TB_ARRAY(arena, int32_t, schedule->lanes);
    viewer->before = TB_ARRAY(arena, const float *, count);
    viewer->after = TB_ARRAY(arena, const float *, count);
    viewer->given = TB_ARRAY(arena, int, count);
    return viewer;
}

static float *column_of(const tb_viewer *viewer, int layer, int feature)
{
    return viewer->columns[layer] + (size_t)feature * viewer->stride;
}

static void take_feature(tb_viewer *viewer, const tb_instruction *instruction, tb_view view)
{
    tb_column from = instruction->in[1];
    const char *in = view.lanes->memory + from.offset;
    double scale = *(const double *)(view.lanes->memory + instruction->in[2].offset);
    float *out = column_of(viewer, (int)instruction->bits, instruction->count);
    viewer->given[viewer->given_count++] = instruction->count;
    if (view.kernel != &tb_listed_kernel) {
        view.kernel->to_features(view.lanes, from, scale, out);
        return;
    }
    for (int i = 0; i < view.lanes->listed_count; i++) {
        int lane = view.lanes->listed[i], at = from.step ? lane : 0;
        out[lane] = from.real ? tb_feature_of_real(((const double *)in)[at], scale)
                              : tb_feature_of_integer(((const int32_t *)in)[at], scale);
    }
}

// A byte at a time, with no branch to mispredict.
static int list_bits(const uint32_t *bits, int chunks, uint16_t *listed)
{
    int count = 0;
    for (int first = 0; first < chunks * TB_CHUNK; first += 8) {
        unsigned byte = bits[first / TB_CHUNK] >> first % TB_CHUNK & 0xff;
        eight_lanes places;
        memcpy(&places, tb_places_of_bits[byte], sizeof places);
        places += (uint16_t)first;
        memcpy(listed + count, &places, sizeof places);
        count += bits_in_nibble[byte & 15] + bits_in_nibble[byte >> 4];
    }
    return count;
}

static tb_sight sight_of(tb_viewer *viewer, tb_column mask, tb_view view)
{
    uint32_t bits[TB_MOST_LANES / TB_CHUNK];
    tb_sight sight = {viewer->listed, .features = viewer->after, .before = viewer->before,
                      .trials = (const uint32_t *)(view.lanes->memory + view.lanes->trial.offset)};
    view.kernel->to_bits(view.lanes, mask, bits);
    int count = list_bits(bits, view.lanes->chunks, viewer->listed);
    sight.count = view.count % TB_CHUNK ? 0 : count;
    for (int i = sight.count; i < count; i++) {
        viewer->listed[sight.count] = viewer->listed[i];
        sight.count += sight.trials[viewer->listed[i]] - view.first < view.count;
    }
    return sight;
}

static void take_whole_state(tb_viewer *viewer)
{
    for (int i = 0; i < viewer->feature_count; i++)
        viewer->before[i] = viewer->after[i] = viewer->zeros;
    for (int i = 0; i < viewer->given_count; i++)
        viewer->before[viewer->given[i]] = viewer->after[viewer->given[i]] = column_of(viewer, 0, viewer->given[i]);
}

static void ask_value(tb_viewer *viewer, const tb_player *player, tb_sight sight, double *out)
{
    sight.changed = viewer->given;
    sight.changed_count = viewer->given_count;
    for (int i = 0; i < sight.changed_count; i++)
        viewer->after[sight.changed[i]] = column_of(viewer, 1, sight.changed[i]);
    if (sight.count)
        player->value(player->context, &sight, viewer->values);
    for (int i = 0; i < sight.count; i++)
        out[sight.lanes[i]] = viewer->values[sight.lanes[i]];
    for (int i = 0; i < sight.changed_count; i++)
        viewer->after[sight.changed[i]] = viewer->before[sight.changed[i]];
}

static void report_state(tb_viewer *viewer, const tb_player *player, tb_sight sight, const int32_t *explored,
                         bool is_constant)
{
    for (int i = 0; i < sight.count; i++)
        viewer->explored[sight.lanes[i]] = explored[is_constant ? 0 : sight.lanes[i]];
    sight.explored = viewer->explored;
    player->observe(player->context, &sight);
}

void tb_show(tb_viewer *viewer, const tb_player *player, const tb_instruction *instruction, tb_view view)
{
    if (instruction->code == TB_OP_FEATURE) {
        take_feature(viewer, instruction, view);
        return;
    }
    char *memory = view.lanes->memory;
    tb_sight sight = sight_of(viewer, instruction->in[0], view);
    if (instruction->code == TB_OP_VALUE)
        ask_value(viewer, player, sight, (double *)(memory + instruction->out.offset));
    else
        take_whole_state(viewer);
    if (instruction->code == TB_OP_LOOK && sight.count && player->look)
        player->look(player->context, &sight);
    if (instruction->code == TB_OP_OBSERVE && sight.count && player->observe)
        report_state(viewer, player, sight, (const int32_t *)(memory + instruction->in[1].offset),
                     !instruction->in[1].step);
    viewer->given_count = 0;
}
