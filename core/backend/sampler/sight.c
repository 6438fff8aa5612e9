#include "backend/sampler/sight.h"

#include "backend/sampler/columns.h"
#include "base/memory.h"

static const float most_feature = 4;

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

static inline float bounded(float x)
{
    x = x < most_feature ? x : most_feature;
    return x > -most_feature ? x : -most_feature;
}

static inline float from_integer(int32_t value, double scale)
{
    return bounded((float)value * (float)scale);
}

static inline float from_real(double value, double scale)
{
    return bounded((float)(value * scale));
}

static void convert_integers(float *restrict out, const int32_t *restrict in, double scale)
{
    for (int i = 0; i < TB_CHUNK; i++)
        out[i] = from_integer(in[i], scale);
}

static void convert_reals(float *restrict out, const double *restrict in, double scale)
{
    for (int i = 0; i < TB_CHUNK; i++)
        out[i] = from_real(in[i], scale);
}

static void take_feature(tb_viewer *viewer, const tb_instruction *instruction, tb_view view)
{
    tb_column from = instruction->in[1];
    const char *in = view.lanes->memory + from.offset;
    double scale = *(const double *)(view.lanes->memory + instruction->in[2].offset);
    float *out = column_of(viewer, (int)instruction->bits, instruction->count);
    viewer->given[viewer->given_count++] = instruction->count;
    if (view.kernel == &tb_listed_kernel) {
        for (int i = 0; i < view.lanes->listed_count; i++) {
            int lane = view.lanes->listed[i], at = from.step ? lane : 0;
            out[lane] =
                from.real ? from_real(((const double *)in)[at], scale) : from_integer(((const int32_t *)in)[at], scale);
        }
        return;
    }
    for (int chunk = 0; chunk < view.lanes->chunks; chunk++, in += from.step, out += TB_CHUNK) {
        if (from.real)
            convert_reals(out, (const double *)in, scale);
        else
            convert_integers(out, (const int32_t *)in, scale);
    }
}

static tb_sight sight_of(tb_viewer *viewer, tb_column mask, tb_view view)
{
    uint32_t bits[TB_MOST_LANES / TB_CHUNK];
    tb_sight sight = {viewer->listed, .features = viewer->after, .before = viewer->before,
                      .trials = (const uint32_t *)(view.lanes->memory + view.lanes->trial.offset)};
    view.kernel->to_bits(view.lanes, mask, bits);
    for (int chunk = 0; chunk < view.lanes->chunks; chunk++) {
        TB_EACH_BIT (within, bits[chunk]) {
            int lane = chunk * TB_CHUNK + within;
            viewer->listed[sight.count] = (uint16_t)lane;
            sight.count += sight.trials[lane] - view.first < view.count;
        }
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
